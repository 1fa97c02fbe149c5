// Fails: it prints the first town again at the end, and the checker says so.
#include <stdio.h>

int main(void) {
    int n;
    scanf("%d", &n);
    fprintf(stderr, "Visiting %d towns, then back to town 0\n", n);
    for (int i = 0; i <= n; i++) printf("%d\n", i % n);
}
