title: C++
extensions: [.cpp, .cc, .cxx, .c++]
uploadFilename: solution.cpp
flags: [-O2, -Wall, -std=gnu++20, -pthread]
commands: [g++ solution.cpp FLAGS, ./a.out]
outOfMemory: std::bad_alloc
program: g++
package: g++
