#include <stdio.h>

int main(void) {
    long n, resultado = 1;
    scanf("%ld", &n);
    for (long i = 2; i <= n; i++)
        resultado *= i;
    printf("%ld! = %ld\n", n, resultado);
    return 0;
}
