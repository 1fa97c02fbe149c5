#!/bin/sh
# Called as: check.sh INPUT ANSWER FEEDBACK_DIR/ < OUTPUT
# Exit 42 accepts and 43 rejects; anything else is an error of the contest, not of the student.
# A checker can be any executable, or a source in a built-in language.
# In FEEDBACK_DIR it may leave teammessage.txt for the student,
# and score.txt if the instance is not worth 1.
export LC_ALL=C INPUT="$1" ANSWER="$2" FEEDBACK="$3"

# The output can hold any bytes, so awk gets it as one printable word a line.
tr -s '[:space:]' '\n' | tr -c '[:graph:]\n' '?' | awk '
	function finish(code, message) {
		print message > (ENVIRON["FEEDBACK"] "/teammessage.txt")
		exit code
	}
	function is_item(word) { return word ~ /^[1-9][0-9]*$/ && word + 0 <= items }

	NF && ++words <= 2 { word[words] = $1 }

	END {
		# number[1] is n, number[2] the voucher, number[2 + i] the price of item i.
		while ((getline < ENVIRON["INPUT"]) > 0)
			for (i = 1; i <= NF; i++) number[++count] = $i + 0
		items = number[1]
		getline answer < ENVIRON["ANSWER"]

		if (words == 1 && word[1] == "none") {
			if (answer ~ /none/) finish(42, "Right: there is no such pair.")
			finish(43, "There is a pair, but you printed none.")
		}
		if (words != 2 || !is_item(word[1]) || !is_item(word[2]))
			finish(43, "Print two positions from 1 to " items ", or none. Anything else belongs on stderr.")
		if (word[1] == word[2])
			finish(43, "The two items must be different.")
		sum = number[2 + word[1]] + number[2 + word[2]]
		if (sum != number[2])
			finish(43, sprintf("These items cost %d together, not %d.", sum, number[2]))
		finish(42, "The voucher is spent exactly.")
	}'
