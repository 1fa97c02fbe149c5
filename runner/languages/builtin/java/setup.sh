#!/bin/sh
# Compiles Build.java, and archives the classes that a run of it loads.
set -e
. ./build.sh
"$FLAVIUM_TOOLCHAIN/bin/javac" -d "$TMPDIR/classes" Build.java
"$FLAVIUM_TOOLCHAIN/bin/jar" cf build.jar -C "$TMPDIR/classes" .
mkdir "$TMPDIR/trial"
echo 'class Main { public static void main(String[] a) { java.util.List.of(1).forEach(i -> System.out.println("n" + i)); } }' >"$TMPDIR/trial/Main.java"
build -XX:ArchiveClassesAtExit=build.jsa -cp build.jar Build "$TMPDIR/trial" Main.java
