#!/usr/bin/env bash
# Installs what is missing, builds both programs into build/, and starts the game with this script's arguments.
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "$0")")")
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"

install_missing "${play_packages[@]}"
# A folder that is already configured keeps its settings, so that playing after testing rebuilds nothing.
preset=(--preset play)
[[ ! -f $root/build/CMakeCache.txt ]] || preset=()
cmake -S "$root" -B "$root/build" "${preset[@]}" --log-level=WARNING >&2
cmake --build "$root/build" --parallel "$(nproc)" --target spraybake_game spraybake-cli >&2
exec "$root/build/spraybake" "$@"
