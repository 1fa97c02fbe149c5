rustc --print sysroot
rustc --version | cut -d ' ' -f 1,2
