#!/usr/bin/env bash
# The command line, and what the game says when it cannot start.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

# expect STATUS WORDS ARGUMENT...
expect() {
    local status=0
    "$build/spraybake" "${@:3}" >"$log" 2>&1 || status=$?
    check "status $1 for: ${*:3}" test "$status" = "$1"
    check "'$2' for: ${*:3}" said "$2"
}

expect 0 'Usage: spraybake' --help
expect 0 '^spraybake [0-9]' --version
expect 2 'no option --colour' --colour red
expect 2 '--size needs a value' --size
expect 2 "not '0x9'" --size 0x9
expect 2 "not 'fast'" --mode fast
expect 2 "not 'nan'" --density nan
expect 2 "not 'w'" --up w
expect 2 'not both' --density 9 --texture-size 64
expect 2 'too many' a.glb b.glb
expect 1 'missing.glb' "$work/missing.glb"

printf '{"spraybake": 1}\n{"op": "juggle"}\n' | tee "$work/before" >"$recording"
expect 1 'juggle' --recording "$recording"
check "a bad recording is left as it was" cmp "$recording" "$work/before"

LIBGL_ALWAYS_SOFTWARE=1 MESA_GL_VERSION_OVERRIDE=3.3 expect 1 'OpenGL 4.5 is needed, but this is 3.3'
