#include <stdio.h>
#include <stdlib.h>
#include <locale.h>

void main()
{
    float n1, n2, m;
    setlocale(LC_ALL, "Portuguese");
    printf("Digite a 1ª nota: ");
    scanf("%f", &n1);
    fflush(stdin);
    printf("Digite a 2ª nota: ");
    scanf("%f", &n2);
    m = (n1 + n2) / 2;
    printf("Sua média é %.2f\n", m);
    if (m < 5)
        printf("REPROVADO\n");
    else if (m < 7)
        printf("RECUPERAÇÃO\n");
    else
        printf("APROVADO\n");
    system("pause");
}
