# Fails in the reset step: arrays belong to bash, and sh may be a smaller shell.
primes=(2 3 5 7 11 13)
for p in "${primes[@]}"; do
	[ $(($1 % p)) -eq 0 ] && echo "$p" && exit
done
