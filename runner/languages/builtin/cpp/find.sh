library=$(g++ -print-libgcc-file-name)
echo "${library%/lib*/gcc/*}"
echo "g++ $(g++ -dumpfullversion)"
