#include <stdio.h>

static int price[3000];

int main(void) {
    int n, voucher;
    if (scanf("%d %d", &n, &voucher) != 2) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &price[i]) != 1) return 1;
    fprintf(stderr, "%d items, a voucher of %d\n", n, voucher);

    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (price[i] + price[j] == voucher) {
                printf("%d %d\n", i + 1, j + 1);
                return 0;
            }
    puts("none");
}
