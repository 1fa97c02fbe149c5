// Sweeps the map in strips, like a lawn mower. The clock picks the strips' width.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int n, x[1000], y[1000], tour[1000], width;

static int position(int town) {
    int strip = x[town] / width;
    return strip * 30000 + (strip % 2 ? -y[town] : y[town]);
}

static int by_position(const void *a, const void *b) {
    return position(*(const int *)a) - position(*(const int *)b);
}

int main(void) {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d %d", &x[i], &y[i]);
        tour[i] = i;
    }
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    width = 600 + now.tv_nsec / 1000 % 900;
    qsort(tour, n, sizeof *tour, by_position);

    fprintf(stderr, "Mowing %d towns in strips of %d\n", n, width);
    for (int i = 0; i < n; i++) {
        int strip = x[tour[i]] / width;
        if (i == 0 || strip != x[tour[i - 1]] / width)
            fprintf(stderr, "%sstrip %2d %s ", i ? "\n" : "", strip, strip % 2 ? "↓" : "↑");
        fputc('.', stderr);
        printf("%d\n", tour[i]);
    }
    fputc('\n', stderr);
}
