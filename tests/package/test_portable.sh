#!/usr/bin/env bash
# Outside the platform layers, the code calls only those functions of the C library that Windows has too.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
export LC_ALL=C
shopt -s globstar

# ISO C, POSIX threads, and the few others that MinGW supplies.
printf '#include <%s.h>\n' assert ctype errno inttypes locale math pthread setjmp stdio stdlib string time |
    gcc -std=c17 -E -P -x c - | grep -oE '\w+' >"$scratch/allowed"
printf '%s\n' asprintf clock_gettime getopt_long optarg opterr optind optopt putenv sincos sincosf stpcpy strcasecmp strdup \
    strncasecmp strnlen tdelete tfind tsearch write >>"$scratch/allowed"
nm --dynamic --defined-only --just-symbols "$(gcc -print-file-name=libc.so.6)" "$(gcc -print-file-name=libm.so.6)" |
    sed 's/@.*//; /^_/d' | sort -u | comm -23 - <(sort -u "$scratch/allowed") >"$scratch/forbidden"

forbidden_calls() {
    nm --undefined-only --print-file-name "$@" | awk 'NR == FNR { bad[$1]; next } $NF in bad { print $1, $NF }' "$scratch/forbidden" -
}

mapfile -t objects < <(for source in {engine,game,tools}/**/*.c; do
    [[ $source == *_posix.c ]] || find "$build/${source%%/*}" -path "*.dir/${source#*/}.o"
done)
contains "${objects[*]}" session/library.c.o
same "$(forbidden_calls "${objects[@]}")" ""
contains "$(forbidden_calls "$(find "$build/tools" -name system_posix.c.o)")" flock

same "$(grep -rlE --include='*.[ch]' '_WIN32|__linux__' engine game tools)" engine/include/spraybake/base.h
