#!/bin/sh
# Precompiles bits/stdc++.h. The compiler uses it only where it means the same as the text.
set -ef
mkdir -p precompiled/bits
printf '#pragma GCC system_header\n#include_next <bits/stdc++.h>\n' >precompiled/bits/stdc++.h
echo '#include <bits/stdc++.h>' >"$TMPDIR/all.h"
exec "$FLAVIUM_TOOLCHAIN/bin/g++" $FLAVIUM_FLAGS -c -x c++-header "$TMPDIR/all.h" -o precompiled/bits/stdc++.h.gch
