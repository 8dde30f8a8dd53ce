/* Chama a função cujo nome é o primeiro argumento, com os outros argumentos como vetor. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int maior(int v[], int n);
void inverte(int v[], int n);

int main(int argc, char *argv[]) {
    int n = argc - 2, v[n];
    for (int i = 0; i < n; i++)
        v[i] = atoi(argv[i + 2]);

    if (strcmp(argv[1], "maior") == 0) {
        printf("maior devolveu %d\n", maior(v, n));
        return 0;
    }
    inverte(v, n);
    printf("depois de inverte, o vetor é");
    for (int i = 0; i < n; i++)
        printf(" %d", v[i]);
    printf("\n");
    return 0;
}
