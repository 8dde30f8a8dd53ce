#include <stdio.h>

int main() {
    int c, total = 0
    while ((c = getchar()) != '\n')
        if (strchr("aeiouAEIOU", c))
            total++;
    printf("%d\n", total);
    return 0;
}
