#!/bin/sh
# The JVM cannot see the job's memory limit, so it is told. The other flags shorten its start.
exec java -Xmx768m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData \
	-cp .:/usr/share/java/org.sat4j.core.jar Main
