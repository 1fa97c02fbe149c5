#!/bin/sh
. "${0%/*}/sources.sh"
main=$(main_source rs 'fn +main *\(')
case $FLAVIUM_FLAGS in *--edition*) edition= ;; *) edition=--edition=2021 ;; esac
exec "$FLAVIUM_TOOLCHAIN/bin/rustc" $edition $FLAVIUM_FLAGS --crate-name solution -o a.out "$main"
