# What the reset scripts share. No name in a work directory has a line break.
set -ef
here=${0%/*}
newline='
'

fail() {
	echo "$1" >&2
	exit 1
}

# sources EXTENSION... lists the files to build, without tests and what an IDE has generated.
sources() {
	[ -z "$FLAVIUM_MAIN" ] || { echo "./$FLAVIUM_MAIN" && return; }
	for extension; do
		find . \( -name '.?*' -o -name CMakeFiles -o -name 'cmake-build-*' -o -path ./build -o -path ./target \
			-o -path ./test -o -path ./tests -o -path ./src/test/java \) -prune -o -type f -name "*.$extension" -print
	done | sort | grep . || fail "There is no .$1 file to build. Those in the folders build, target, test and tests are left out."
}

# main_source EXTENSION PATTERN names the file in which the program starts: the only
# one, or one with a usual name, or else the only one that has the pattern.
main_source() (
	IFS=$newline
	all=$(sources "$1")
	case $all in *"$newline"*) ;; *) echo "$all" && return ;; esac
	for name in main src/main __main__ solution; do
		[ ! -f "$name.$1" ] || { echo "./$name.$1" && return; }
	done
	found=$(grep -lE "$2" $all) || found=$all
	case $found in *"$newline"*) fail "It is not clear in which file your program starts. Name that file main.$1." ;; esac
	echo "$found"
)
