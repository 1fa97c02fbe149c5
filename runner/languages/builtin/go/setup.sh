#!/bin/sh
# Fills a build cache with the packages that most programs import. A job compiles any other itself.
set -ef
. ./build.sh
GOCACHE=$1/cache go build $FLAVIUM_FLAGS bufio bytes container/heap container/list fmt io log math math/big math/bits math/rand \
	os regexp runtime/debug sort strconv strings sync time unicode
rm -f cache/trim.txt
