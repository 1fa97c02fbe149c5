# Run a task with: go tool -modfile=.tools/task.mod task NAME
version: "3"

tasks:
  dev:
    desc: Run the demo, and build it again when a file changes
    watch: true
    sources: ["**/*.go", "**/*.templ", "assets/**/*", {exclude: "**/*_templ.go"}]
    cmds:
      - task: generate
      - go run . demo

  generate:
    desc: Write the generated code
    cmds:
      - go tool templ generate -path components -log-level warn

  lint:
    desc: Run the linters on all code, tests included
    cmds:
      - go tool -modfile=.tools/lint.mod golangci-lint run
      - go vet ./...

  test:
    desc: Run the tests
    cmds:
      - go test ./...

  bench:
    desc: Measure the program beside its floors; "task bench -- FanOut" picks some
    cmds:
      - go test -p 1 ./app/e2e/bench ./queue/remote -run '^$' -benchtime 1x -timeout 60m -bench {{.CLI_ARGS | default "."}}

  picture:
    desc: Make docs/projector.png from the demo's crowd; needs gcc and Chromium
    cmds:
      - go test ./app/e2e -count 1 -run TestTheProjectorsPicture -picture "$PWD/docs/projector.png"

  build:
    desc: Build ./flavium
    cmds:
      - go build .

  dist:
    desc: Put a tarball, a .deb, and the submit command for macOS and Windows into dist/
    cmds:
      - .tools/dist
