title: Java
extensions: [.java]
uploadFilename: Main.java
flags: []
commands: [java FLAGS Main.java]
outOfMemory: java.lang.OutOfMemoryError
program: javac
package: default-jdk-headless
