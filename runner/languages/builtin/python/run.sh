#!/bin/sh
set -f
work=$1
shift
read -r main <"$work/.python-main"
PYTHONPATH=${0%/*}:$work${PYTHONPATH:+:$PYTHONPATH} exec "$FLAVIUM_TOOLCHAIN/bin/python3" $FLAVIUM_FLAGS "$work/$main" "$@"
