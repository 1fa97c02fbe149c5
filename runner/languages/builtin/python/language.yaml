title: Python
extensions: [.py]
uploadFilename: solution.py
flags: []
commands: [python3 FLAGS solution.py]
outOfMemory: MemoryError
program: python3
package: python3
