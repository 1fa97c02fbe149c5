// Simulated annealing: joins a town to one of its neighbours by reversing a stretch of the
// tour. While it is hot, it also takes changes for the worse, and so escapes dead ends.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { NEIGHBOURS = 8, STAGES = 30, MOVES = 200000 };

static int n, x[1000], y[1000], leg[1000][1000], near[1000][NEIGHBOURS];
static int tour[1000], place[1000];
static unsigned long long state;

static int below(int limit) {
    state = state * 6364136223846793005ULL + 1;
    return (state >> 32) * limit >> 32;
}

static int step(int i, int by) { return i + by < 0 ? n - 1 : i + by == n ? 0 : i + by; }

static void find_neighbours(int a) {
    char taken[1000] = {0};
    taken[a] = 1;
    for (int k = 0; k < NEIGHBOURS && k < n - 1; k++) {
        int best = -1;
        for (int b = 0; b < n; b++)
            if (!taken[b] && (best < 0 || leg[a][b] < leg[a][best])) best = b;
        taken[near[a][k] = best] = 1;
    }
}

// Reverses the places i to j, or the rest of the ring if that is less work.
static void reverse(int i, int j) {
    int count = (j - i + n) % n + 1;
    if (2 * count > n) {
        int after = step(j, 1);
        j = step(i, -1), i = after, count = n - count;
    }
    for (; count > 1; count -= 2, i = step(i, 1), j = step(j, -1)) {
        int a = tour[i], b = tour[j];
        tour[place[a] = j] = a;
        tour[place[b] = i] = b;
    }
}

// Tries one change and returns what it added to the length.
static int try_move(double heat) {
    int i = below(n), a = tour[i], b = near[a][below(n > NEIGHBOURS ? NEIGHBOURS : n - 1)];
    int j = place[b], by = below(2) ? 1 : -1, c = tour[step(i, by)], d = tour[step(j, by)];
    int added = leg[a][b] + leg[c][d] - leg[a][c] - leg[b][d];
    if (added > 0 && (added > 10 * heat || below(1 << 30) > exp(-added / heat) * (1 << 30))) return 0;
    if (by > 0) reverse(step(i, 1), j);
    else reverse(i, step(j, -1));
    return added;
}

// Starts from the tour that always drives to the nearest town, and returns its length.
static int start_greedily(void) {
    int length = 0;
    for (int i = 1; i < n; i++) {
        int *from = leg[tour[i - 1]], best = i;
        for (int j = i; j < n; j++)
            if (from[tour[j]] < from[tour[best]]) best = j;
        int a = tour[i], b = tour[best];
        tour[place[a] = best] = a;
        tour[place[b] = i] = b;
        length += from[b];
    }
    return length + leg[tour[n - 1]][tour[0]];
}

static void show(int stage, int length) {
    fprintf(stderr, "\r\033[%dm", stage < STAGES / 3 ? 31 : stage < 2 * STAGES / 3 ? 33 : 36);
    for (int i = 0; i < STAGES; i++) fputs(i < stage ? "█" : "░", stderr);
    fprintf(stderr, "\033[0m %3d%%  length \033[1m%6d\033[0m", 100 * stage / STAGES, length);
}

int main(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    state = now.tv_nsec;
    scanf("%d", &n);
    for (int a = 0; a < n; a++) {
        scanf("%d %d", &x[a], &y[a]);
        for (int b = 0; b < a; b++) leg[a][b] = leg[b][a] = hypot(x[a] - x[b], y[a] - y[b]) + 0.5;
        tour[a] = place[a] = a;
    }
    for (int a = 0; a < n; a++) find_neighbours(a);

    int greedy = start_greedily(), length = greedy;
    fprintf(stderr, "%d towns, greedy length %d. Cooling down:\n", n, greedy);
    double heat = 0.5 * length / n;
    for (int stage = 1; stage <= STAGES; stage++, heat *= 0.9) {
        for (int move = 0; move < MOVES; move++) length += try_move(heat);
        show(stage, length);
    }
    fprintf(stderr, "\n\033[32m✓ %.1f%% shorter than greedy\033[0m\n", 100 - 100.0 * length / greedy);
    for (int i = 0; i < n; i++) printf("%d\n", tour[i]);
}
