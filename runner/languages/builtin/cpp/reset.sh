#!/bin/sh
. "${0%/*}/sources.sh"
files=$(sources cpp cc cxx c++ c)
IFS=$newline && set -- $files && unset IFS
# A pragma before the header would not reach what is precompiled.
grep -q 'pragma  *GCC' "$@" || set -- "-I$here/precompiled" "$@"
LD_RUN_PATH=$FLAVIUM_TOOLCHAIN/lib64 exec "$FLAVIUM_TOOLCHAIN/bin/g++" -I. -Iinclude -Isrc "$@" $FLAVIUM_FLAGS
