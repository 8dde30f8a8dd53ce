#include <ctype.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char linha[82];
    int vogais = 0;
    fgets(linha, sizeof linha, stdin);
    for (char *letra = linha; *letra; letra++)
        if (strchr("aeiou", tolower(*letra)))
            vogais++;
    printf("%d\n", vogais);
    return 0;
}
