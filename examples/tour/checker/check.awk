# Accepts (42) a tour that visits each town once, and scores its length. Rejects (43) the rest.

function tell(message) { print message > (ENVIRON["FEEDBACK"] "/teammessage.txt") }
function reject(message) { tell(message); rejected = 1; exit 43 }
function leg(a, b) { return int(sqrt((x[a] - x[b]) ^ 2 + (y[a] - y[b]) ^ 2) + 0.5) }

BEGIN {
	getline < ENVIRON["INPUT"]
	towns = $1 + 0
	for (i = 0; i < towns; i++) {
		getline < ENVIRON["INPUT"]
		x[i] = $1
		y[i] = $2
	}
}

NF {
	if ($1 !~ /^[0-9]+$/ || $1 + 0 >= towns)
		reject("\"" substr($1, 1, 20) "\" is not a town. Print only the numbers 0 to " (towns - 1) "; anything else belongs on stderr.")
	town = $1 + 0
	if (town in visited)
		reject("Town " town " is visited twice. Print each town once; the way home is added for you.")
	visited[town] = 1
	tour[visits++] = town
}

END {
	if (rejected)
		exit 43
	for (i = 0; i < towns; i++)
		if (!(i in visited))
			reject("The tour has " (visits + 0) " of " towns " towns. Town " i " is never visited.")
	for (i = 0; i < towns; i++)
		total += leg(tour[i], tour[(i + 1) % towns])
	printf "%d\n", total > (ENVIRON["FEEDBACK"] "/score.txt")
	tell(sprintf("A tour of length %d.", total))
	exit 42
}
