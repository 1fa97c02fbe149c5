#!/bin/sh
. "${0%/*}/sources.sh"
main=$(main_source py '__name__ *== *.__main__')
echo "${main#./}" >.python-main
# Modules are compiled now, so that no run pays for it. Only a fault in the main file fails here.
"$FLAVIUM_TOOLCHAIN/bin/python3" -I -m compileall -qq . || true
exec "$FLAVIUM_TOOLCHAIN/bin/python3" -I -m py_compile "$main"
