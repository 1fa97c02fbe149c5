tenants:
  - id: tour
    title: The Shortest Tour
    introduction: |
      A courier must call at every town once and come back home. Nobody knows a fast way
      to find the shortest tour, so **how short can you get it in two seconds?**

      Upload one C file. It reads the number of towns *n* (3 to 1000) from standard input,
      then *n* lines `x y` with whole coordinates from 0 to 10000. It prints the numbers
      0 to *n* − 1, each once, in the order of the visits. The way home is added for you.

      ```
      Input    Output     Length
      4        0 2 1 3    40 + 30 + 40 + 30 = 140
      0 0
      30 40
      0 40
      30 0
      ```

      Each leg is a straight line, rounded to the nearest whole number. Your score is the
      total length on four hidden maps. Print what you like to `stderr`: on the two sample
      maps you can watch it live. We compile with `gcc -O2 tour.c -lm`.
    leaderboardHints: Most valid tours first, then the shortest total length, then time.
    uploadFilename: tour.c
    starter: starter.c
    resetScript: scripts/reset.sh
    runScript: scripts/run.sh
    checkScript: checker/check.sh
    instances: instances
    # For a final on three more maps, uploads must be kept until after it:
    # finalInstances: final
    # keepUploadsUntil: 2030-02-15T00:00:00Z
    scoreOrder: lowest
    limits:
      resetTime: 30s
      runTime: 2s
      memory: 512MiB
      output: 1MiB
    timing: {repeats: 3, top: 3, budget: 2s}
    baselines:
      - {name: Nearest town, file: solutions/3-nearest.c, score: 588207}
