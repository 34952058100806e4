#!/usr/bin/env bash
# The library offers just what its headers declare, and each header stands alone in C and in C++.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
library=$build/engine/libspraybake.so

cat engine/include/spraybake/*.h | sed -nE 's/^SB_API [^(]*\b(sb_\w+)\(.*/\1/p' | sort >"$scratch/declared"
contains "$(<"$scratch/declared")" sb_world_create
nm --dynamic --defined-only --just-symbols "$library" | sort | diff "$scratch/declared" -
[[ $(readelf --dynamic "$library") != *@(SDL|libEGL|libGL)* ]] || fail "the library links a window system or a driver"

for header in engine/include/spraybake/*.h; do
    for language in "c -std=c99" "c++ -std=c++11"; do
        # shellcheck disable=SC2086
        gcc -x $language -Wall -Wextra -Wpedantic -Wconversion -Werror -fsyntax-only -Iengine/include - \
            <<<"#include <${header#engine/include/}>"
    done
done

g++ -x c++ -Iengine/include - -x none "$library" -Wl,-rpath,"$build/engine" -o "$scratch/host" <<'END'
#include <cstdio>
#include <spraybake/spraybake.h>
int main() { std::puts(sb_result_name(SB_ERROR_LIMIT)); }
END
same "$("$scratch/host")" SB_ERROR_LIMIT
