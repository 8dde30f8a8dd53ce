#include <stdio.h>

int main(void) {
    double primeira, segunda;
    printf("Primeira nota: ");
    scanf("%lf", &primeira);
    printf("Segunda nota: ");
    scanf("%lf", &segunda);

    double media = (primeira + segunda) / 2;
    printf("Média: %.2f\n", media);
    if (media >= 7)
        printf("Aprovado\n");
    else if (media >= 5)
        printf("Recuperação\n");
    else
        printf("Reprovado\n");
    return 0;
}
