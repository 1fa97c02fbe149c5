title: Rust
extensions: [.rs]
uploadFilename: solution.rs
flags: [-Copt-level=3]
commands: [rustc --edition=2021 FLAGS -o a.out solution.rs, ./a.out]
outOfMemory: memory allocation of
program: rustc
package: rustc
