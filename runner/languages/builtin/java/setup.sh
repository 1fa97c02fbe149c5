#!/bin/sh
# Compiles Build.java, and archives the classes that a run of it loads.
set -e
. ./build.sh
"$FLAVIUM_TOOLCHAIN/bin/javac" -d /tmp/classes Build.java
"$FLAVIUM_TOOLCHAIN/bin/jar" cf build.jar -C /tmp/classes .
mkdir /tmp/trial
echo 'class Main { public static void main(String[] a) { java.util.List.of(1).forEach(i -> System.out.println("n" + i)); } }' >/tmp/trial/Main.java
build -XX:ArchiveClassesAtExit=build.jsa -cp build.jar Build /tmp/trial Main.java
