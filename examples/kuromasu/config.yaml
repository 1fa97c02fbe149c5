tenants:
  - id: kuromasu
    title: Kuromasu with SAT
    introduction: |
      Do not solve the puzzle: **describe it**, and let a SAT solver do the thinking.
      In Kuromasu, every cell of a grid is coloured black or white so that

      1. a cell with a number is white;
      2. the number counts the white cells seen from there along its row and column, up to
         the first black cell or the edge, itself included;
      3. no two black cells share an edge;
      4. all white cells are connected through edges.

      ```
      3 . .      3 # .
      . . .  →   . . .
      . 3 .      . 3 #
      ```

      Upload `MyKuromasuSolver.java`. Its method `encode` turns a puzzle into clauses that
      can be satisfied exactly by the puzzle's solutions; the starter file shows how.
      Sat4j does the rest, within three seconds a puzzle. You earn a point for each of eight
      hidden puzzles, of up to 20 × 15 cells. Some have no solution, and your formula must say so.
    leaderboardHints: Sorted by puzzles decided correctly, then by time.
    uploadFilename: MyKuromasuSolver.java
    starter: MyKuromasuSolver.java
    resetScript: scripts/reset.sh
    runScript: scripts/run.sh
    checkScript: checker/check.py
    instances: instances
    limits:
      resetTime: 1m
      runTime: 3s
      memory: 1GiB
      output: 1MiB
    timing: {repeats: 3, top: 3, budget: 4s}
    columns:
      - {key: variables, title: Variables}
      - {key: clauses, title: Clauses}
    baselines:
      - {name: Without rule 4, file: solutions/2-Islands.java, score: 5}
