#!/bin/sh
. "${0%/*}/sources.sh"
. "$here/build.sh"
# Go writes to its cache, so a job gets one of its own that links to setup's files.
export GOCACHE="$TMPDIR/cache"
[ ! -d "$here/cache" ] || cp -rs "$here/cache" "$GOCACHE"
rm -f a.out
[ -z "$FLAVIUM_MAIN" ] || exec go build $FLAVIUM_FLAGS -o a.out "./$FLAVIUM_MAIN"

main=$(main_source go '^func main\(')
[ -e go.mod ] || go mod init solution 2>/dev/null
# Only the memory limit is to end a recursion.
echo 'package main; import flaviumDebug "runtime/debug"; func init() { flaviumDebug.SetMaxStack(1 << 40) }' >"${main%/*}/flavium-stack.go"
exec go build $FLAVIUM_FLAGS -o a.out "${main%/*}"
