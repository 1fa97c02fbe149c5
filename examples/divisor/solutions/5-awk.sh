# Trial division in awk, which is far faster than the shell, but exact only up to 2^53.
awk -v n="$1" 'BEGIN {
	if (n > 2 ^ 53) { print "too large for awk" > "/dev/stderr"; exit }
	for (d = 2; d * d <= n; d += d > 2 ? 2 : 1)
		if (n % d == 0) { print d; exit }
}'
