#!/bin/sh
. "${0%/*}/sources.sh"
. "$here/build.sh"
work=$1
files=$(sources java)
IFS=$newline && set -- $files && unset IFS
cd "$here" # the archive knows its jar by a relative path
if [ -e build.jar ]; then
	build -XX:SharedArchiveFile=build.jsa -cp build.jar Build "$work" "$@"
else
	build Build.java "$work" "$@"
fi
