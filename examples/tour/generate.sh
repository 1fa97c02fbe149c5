#!/bin/sh
# Writes the maps into instances/ and final/. The same seed gives the same maps with any awk.
# Usage: ./generate.sh [SEED]
set -eu
cd "$(dirname "$0")"
seed=${1:-1}

# map PATH TOWNS REGIONS RADIUS: towns scattered around the centres of the regions.
map() {
	mkdir -p "$(dirname "$1")"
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
		}' >"$1.in"
}

map instances/sample/1-county 40 1 5000
map instances/sample/2-islands 150 5 1200
map instances/secret/1 100 1 5000
map instances/secret/2 250 8 900
map instances/secret/3 500 1 5000
map instances/secret/4 1000 20 800
map final/1 200 3 2000
map final/2 400 1 5000
map final/3 800 12 1000
