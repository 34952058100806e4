#!/usr/bin/env bash
# Each program's --help and its man page have the same options, and the tool's page of the manual has them too.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

options() {
    tr -d '\134' | grep -oE -- '--[a-z][a-z-]*' | sort -u
}

tool_help() {
    local command
    "$build/spraybake-cli" --help | tee "$scratch/commands"
    while read -r command; do
        "$build/spraybake-cli" "$command" --help
        grep -qx "\.B $command" docs/man/spraybake-cli.1 || fail "the man page lacks $command"
    done < <(sed -nE 's/^  ([a-z-]+) .*/\1/p' "$scratch/commands")
}

tool_help >"$scratch/tool"
contains "$(options <"$scratch/tool")" --paint-only
diff <(options <"$scratch/tool") <(options <docs/man/spraybake-cli.1) || fail "the tool's man page differs"
diff <(options <"$scratch/tool") <(options <docs/reference/command-line.md) || fail "command-line.md differs"

expect 0 "$build/spraybake" --help
contains "$stdout" --recording
diff <(options <<<"$stdout") <(options <docs/man/spraybake.1) || fail "the game's man page differs"
