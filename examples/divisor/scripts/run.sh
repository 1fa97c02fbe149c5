#!/bin/sh
# The upload's stdout is captured, and is printed only once it is known to be a number.
for n in $(cat numbers.txt); do
	d=$(timeout -s KILL 1 sh divisor.sh "$n")
	case $d in '' | 0* | *[!0-9]* | ???????????????????*) d=1 ;; esac
	[ "$d" -gt 1 ] && [ "$d" -lt "$n" ] && [ $((n % d)) -eq 0 ] || { echo "✗ $n"; continue; }
	echo "✓ $n = $d × $((n / d))"
	score=$((score + 4))
done
echo "success ${score:-0} %"
