title: Go
extensions: [.go]
uploadFilename: solution.go
flags: []
commands: [go build FLAGS -o a.out solution.go, ./a.out]
outOfMemory: "fatal error: runtime: out of memory"
program: go
package: golang-go
