#include <stdio.h>
#include <conio.h>

long long fat(int n)
{
    return n < 2 ? 1 : n * fat(n - 1);
}

int main()
{
    int n;
    printf("n = ");
    scanf("%d", &n);
    printf("%d! = %I64d\n", n, fat(n));
    getch();
    return 0;
}
