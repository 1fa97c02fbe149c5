// Visits the towns in the order of the input. It is a valid tour, and a long one.
#include <stdio.h>

static int n, x[1000], y[1000];

int main(void) {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d %d", &x[i], &y[i]);

    fprintf(stderr, "Planning a tour of %d towns\n", n); // stderr is yours to use

    for (int i = 0; i < n; i++) printf("%d\n", i);
}
