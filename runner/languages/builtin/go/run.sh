#!/bin/sh
program=$1/a.out
shift
# Without this, garbage may grow to the size of what is in use before it is collected.
GOMEMLIMIT=$((FLAVIUM_MEMORY_MIB * 9 / 10))MiB exec "$program" "$@"
