#!/bin/sh
program=$1/a.out
shift
RUST_MIN_STACK=$((FLAVIUM_MEMORY_MIB << 20)) exec "$program" "$@"
