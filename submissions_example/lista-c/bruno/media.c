#include <stdio.h>

int main() {
    float a, b;
    printf("Notas: ");
    scanf("%f %f", &a, b);
    float media = (a + b) / 2;
    printf("%.2f\n", media);
    if (media >= 7) puts("Aprovado");
    else if (media >= 5) puts("Recuperação");
    else puts("Reprovado");
    return 0;
}
