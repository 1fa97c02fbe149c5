#!/bin/sh
# Compiles the upload together with the harness that lies beside this script.
# The -J and -XD flags only shorten the start of javac and of each run.
exec javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-Xmx512m \
	-proc:none -XDstringConcat=inline -encoding UTF-8 \
	-cp /usr/share/java/org.sat4j.core.jar -d . "$(dirname "$0")"/*.java MyKuromasuSolver.java
