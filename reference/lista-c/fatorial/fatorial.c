#include <stdio.h>

int main(void) {
    int n;
    long long fatorial = 1;
    printf("Número: ");
    scanf("%d", &n);
    for (int fator = n; fator > 1; fator--)
        fatorial *= fator;
    printf("%d! = %lld\n", n, fatorial);
    return 0;
}
