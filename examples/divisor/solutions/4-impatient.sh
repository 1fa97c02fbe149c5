# Trial division, for as long as its patience lasts. The clock decides how long that is.
patience=$((1 << (6 + $(date +%s) % 9)))
d=2
while [ "$d" -le "$patience" ]; do
	[ $(($1 % d)) -eq 0 ] && echo "$d" && exit
	d=$((d + 1))
done
echo "gave up at $patience" >&2
