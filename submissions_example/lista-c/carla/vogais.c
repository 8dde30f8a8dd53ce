#include <stdio.h>
#include <string.h>

int main(void) {
    int letra, vogais;
    while ((letra = getchar()) != EOF)
        if (strchr("aeiouAEIOU", letra))
            vogais++;
    printf("%d\n", vogais);
    return 0;
}
