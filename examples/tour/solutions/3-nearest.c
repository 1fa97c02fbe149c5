// Always drives to the nearest town that is still to be visited.
#include <math.h>
#include <stdio.h>

static int n, x[1000], y[1000], visited[1000];

static int leg(int a, int b) { return hypot(x[a] - x[b], y[a] - y[b]) + 0.5; }

int main(void) {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d %d", &x[i], &y[i]);

    int here = 0, driven = 0;
    for (int visits = 1;; visits++) {
        printf("%d\n", here);
        visited[here] = 1;
        if (visits % 10 == 0) fprintf(stderr, "%4d of %d towns, %6d driven\n", visits, n, driven);
        if (visits == n) break;

        int next = -1;
        for (int town = 0; town < n; town++)
            if (!visited[town] && (next < 0 || leg(here, town) < leg(here, next))) next = town;
        driven += leg(here, next);
        here = next;
    }
    fprintf(stderr, "The way home costs another %d\n", leg(here, 0));
}
