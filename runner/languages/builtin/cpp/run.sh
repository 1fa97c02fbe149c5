#!/bin/sh
program=$1/a.out
shift
exec "$program" "$@"
