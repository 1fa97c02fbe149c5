/* Stand-ins for a student's program.
 *   load spin MS     runs for so long, and prints how long that really was
 *   load work N      does N million steps of fixed work
 *   load print N     prints the time of day N times, at uneven intervals
 *   load lines N     prints N megabytes
 *   load bursts S    for S seconds, spins for about a second and rests for one and a half
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long long now(clockid_t clock) {
  struct timespec t;
  clock_gettime(clock, &t);
  return t.tv_sec * 1000000000LL + t.tv_nsec;
}

int main(int argc, char **argv) {
  long long start = now(CLOCK_MONOTONIC), n = atoll(argv[argc - 1]);
  if (!strcmp(argv[1], "spin")) {
    while (now(CLOCK_MONOTONIC) - start < n * 1000000) {}
    printf("score %lld\n", now(CLOCK_MONOTONIC) - start);
    return 0;
  }
  if (!strcmp(argv[1], "work")) {
    unsigned long long x = 1;
    for (long long i = 0; i < n * 1000000; i++) x = x * 6364136223846793005ULL + (x >> 29) + 1;
    fprintf(stderr, "%llu\n", x);
  } else if (!strcmp(argv[1], "lines")) {
    for (long long i = 0; i < n * 25000; i++) fputs("a line of output that says very little.\n", stdout);
  } else if (!strcmp(argv[1], "bursts")) {
    while (now(CLOCK_MONOTONIC) - start < n * 1000000000) {
      long long end = now(CLOCK_MONOTONIC) + (700 + rand() % 600) * 1000000LL;
      while (now(CLOCK_MONOTONIC) < end) {}
      usleep((1000 + rand() % 1000) * 1000);
    }
  } else {
    for (int i = 0; i < n; i++) {
      printf("at %lld;\n", now(CLOCK_REALTIME));
      fflush(stdout);
      usleep(500 + rand() % 30000);
    }
  }
  puts("score 1");
  return 0;
}
