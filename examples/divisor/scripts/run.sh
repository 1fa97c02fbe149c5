#!/bin/sh
# The upload's stdout is captured, and is printed only once it is known to be a number.
for n in $(cat numbers.txt); do
	d=$(timeout -s KILL 1 sh divisor.sh "$n")
	case $?:$d in
	137:*) why="took longer than a second" ;;
	*:) why="printed nothing" ;;
	*:0* | *:*[!0-9]* | *:???????????????????*) why="printed something other than one number" ;;
	*) why= ;;
	esac
	if [ -z "$why" ] && ! { [ "$d" -gt 1 ] && [ "$d" -lt "$n" ] && [ $((n % d)) -eq 0 ]; }; then
		why="$d is not a divisor between 1 and $n"
	fi
	[ -z "$why" ] || { echo "✗ $n: $why"; continue; }
	echo "✓ $n = $d × $((n / d))"
	score=$((score + 4))
done
echo "success ${score:-0} %"
