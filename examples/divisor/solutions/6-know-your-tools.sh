# coreutils has a program for this.
set -- $(factor "$1")
echo "$2"
