tenants:
  - id: divisor
    title: Crack the Number
    introduction: |
      None of our 25 numbers is prime. **Can a shell script prove it?**

      Upload a POSIX shell script. We call it as `sh divisor.sh N`, with *N* below 10¹⁸.
      It has one second to print a divisor of *N* other than 1 and *N*, and nothing else:
      for `91`, print `7` or `13`. Each number that you crack is worth 4 %.
    leaderboardHints: Sorted by the share of numbers cracked, then by time.
    uploadFilename: divisor.sh
    starter: starter.sh
    resetScript: scripts/reset.sh
    runScript: scripts/run.sh
    regexScore: "success (.*?) %"
    workFolder: work
    limits: {runTime: 30s}
    timing: {repeats: 3, top: 3, budget: 2s}
    baselines:
      - {name: School rules, file: solutions/3-school-rules.sh, score: 24}
