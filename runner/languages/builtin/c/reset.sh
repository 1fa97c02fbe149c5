#!/bin/sh
. "${0%/*}/sources.sh"
files=$(sources c)
IFS=$newline && set -- $files && unset IFS
LD_RUN_PATH=$FLAVIUM_TOOLCHAIN/lib64 exec "$FLAVIUM_TOOLCHAIN/bin/gcc" -I. -Iinclude -Isrc "$@" $FLAVIUM_FLAGS
