settings=$(javac -J-XshowSettings:properties -version 2>&1) || { echo "$settings" && exit 1; }
echo "$settings" | sed -n 's/^ *java\.home = //p'
echo "$settings" | sed -n 's/^ *java\.version = /Java /p'
