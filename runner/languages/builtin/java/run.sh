#!/bin/sh
work=$1
shift
# The heap gets all that the virtual machine does not need itself. Its young part
# is small, because a large array must fit into the old part alone.
memory=$FLAVIUM_MEMORY_MIB
heap=$((memory > 96 ? memory - memory / 64 - 46 : memory / 2))
exec "$FLAVIUM_TOOLCHAIN/bin/java" -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Dfile.encoding=UTF-8 \
	-Xmx${heap}m -Xms$((heap / 4))m -Xmn$((heap / 16 + 1))m -Xss$((memory < 1024 ? memory : 1024))m \
	-cp "$work/.classes:$work${CLASSPATH:+:$CLASSPATH}" "@$work/.java-arguments" "$@"
