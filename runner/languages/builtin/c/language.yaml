title: C
extensions: [.c]
uploadFilename: solution.c
flags: [-O2, -Wall, -pthread, -lm]
commands: [gcc solution.c FLAGS, ./a.out]
program: gcc
package: gcc
