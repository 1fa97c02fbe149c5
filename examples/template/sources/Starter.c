#include <stdio.h>

static int price[3000];

int main(void) {
    int n, voucher;
    if (scanf("%d %d", &n, &voucher) != 2) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &price[i]) != 1) return 1;
    fprintf(stderr, "%d items, a voucher of %d\n", n, voucher);

    // Find the pair here.
    puts("none");
}
