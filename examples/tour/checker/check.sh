#!/bin/sh
# Called as: check.sh INPUT ANSWER FEEDBACK_DIR/ < OUTPUT
# The output can hold any bytes, so awk gets it as one printable word a line.
export LC_ALL=C INPUT="$1" FEEDBACK="$3"
tr -s '[:space:]' '\n' | tr -c '[:graph:]\n' '?' | awk -f "$(dirname "$0")/check.awk"
