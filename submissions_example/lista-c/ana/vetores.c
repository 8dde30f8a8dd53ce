#include <stdio.h>

int maior(int v[], int n)
{
    int i, onde = 0;
    for (i = 1; i < n; i++)
        if (v[i] > v[onde])
            onde = i;
    return v[onde];
}

void inverte(int v[], int n)
{
    int copia[n], i;
    for (i = 0; i < n; i++)
        copia[i] = v[i];
    for (i = 0; i < n; i++)
        v[i] = copia[n - 1 - i];
}

int main()
{
    int teste[] = {2, 8, 5};
    printf("%d\n", maior(teste, 3));
    return 0;
}
