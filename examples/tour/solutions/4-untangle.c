// 2-opt: shuffles the towns, then reverses stretches of the tour while that shortens it.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int n, x[1000], y[1000], tour[1000];

// The distance between the towns at two places of the tour.
static int leg(int i, int j) {
    int a = tour[i % n], b = tour[j % n], dx = x[a] - x[b], dy = y[a] - y[b];
    return sqrt(dx * dx + dy * dy) + 0.5;
}

static void swap(int i, int j) {
    int town = tour[i];
    tour[i] = tour[j];
    tour[j] = town;
}

int main(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    srand(now.tv_nsec);
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d %d", &x[i], &y[i]);
        tour[i] = i;
        swap(i, rand() % (i + 1));
    }

    for (int pass = 1, knots = 1; knots > 0; pass++) {
        int length = knots = 0;
        for (int i = 0; i < n; i++) {
            for (int j = i + 2; j < n; j++) {
                if (leg(i, j) + leg(i + 1, j + 1) >= leg(i, i + 1) + leg(j, j + 1)) continue;
                for (int a = i + 1, b = j; a < b; a++, b--) swap(a, b);
                knots++;
            }
            length += leg(i, i + 1);
        }
        fprintf(stderr, "pass %d: \033[33m%4d knots\033[0m undone, length \033[1m%d\033[0m\n", pass, knots, length);
    }
    fprintf(stderr, "\033[32m✓ no knots left\033[0m\n");
    for (int i = 0; i < n; i++) printf("%d\n", tour[i]);
}
