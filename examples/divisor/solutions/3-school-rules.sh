# Knows the numbers that 2, 3, 5 and 7 divide.
for d in 2 3 5 7; do
	[ $(($1 % d)) -eq 0 ] && echo "$d" && exit
done
