#include <stdio.h>

int main()
{
    char frase[81];
    int i, total = 0;
    gets(frase);
    strupr(frase);
    for (i = 0; i < strlen(frase); i++)
        switch (frase[i]) {
            case 'A': case 'E': case 'I': case 'O': case 'U':
                total++;
        }
    printf("%d", total);
    return 0;
}
