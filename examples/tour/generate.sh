#!/bin/sh
# Writes the maps into instances/. The same seed gives the same maps with any awk.
# Usage: ./generate.sh [SEED]
set -eu
cd "$(dirname "$0")"
seed=${1:-1}

# map NAME TOWNS REGIONS RADIUS: towns scattered around the centres of the regions.
map() {
	mkdir -p "instances/$(dirname "$1")"
	awk -v state="$((seed * 7919 + $2))" -v towns="$2" -v regions="$3" -v radius="$4" '
		function below(n) { state = state * 48271 % 2147483647; return state % n }
		function around(centre) { return centre - radius + below(2 * radius + 1) }
		BEGIN {
			for (r = 0; r < regions; r++) {
				x[r] = radius + below(10001 - 2 * radius)
				y[r] = radius + below(10001 - 2 * radius)
			}
			print towns
			for (i = 0; i < towns; i++) {
				r = below(regions)
				east = around(x[r])
				print east, around(y[r])
			}
		}' >"instances/$1.in"
}

map sample/1-county 40 1 5000
map sample/2-islands 150 5 1200
map secret/1 100 1 5000
map secret/2 250 8 900
map secret/3 500 1 5000
map secret/4 1000 20 800
