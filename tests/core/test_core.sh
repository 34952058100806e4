#!/usr/bin/env bash
# The core library, shared and static, offers just its headers' calls, needs next to nothing, and paints.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
library=$build/engine/libspraybake-core

grep -h --exclude={files,recording,render}.h '^SB_API' engine/include/spraybake/*.h |
    sed -E 's/[^(]*\b(sb_\w+)\(.*/\1/' | sort >"$scratch/declared"
contains "$(<"$scratch/declared")" sb_score_create
nm --dynamic --defined-only --just-symbols "$library.so" | sort | diff "$scratch/declared" -
nm --extern-only --defined-only --just-symbols "$library.a" | sort | diff "$scratch/declared" -
same "$(readelf --dynamic "$library.so" | sed -nE 's/.*NEEDED.*\[lib(.*)\.so.*/\1/p' | grep -v 'san$' | sort | xargs)" \
    "c deflate m"

cd "$scratch"
for form in shared static; do
    expect 0 "$build/core_host_$form"
    contains "$stdout" "The wall is red"
done
