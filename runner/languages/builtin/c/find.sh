library=$(gcc -print-libgcc-file-name)
echo "${library%/lib*/gcc/*}"
echo "gcc $(gcc -dumpfullversion)"
