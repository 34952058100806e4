#!/usr/bin/env bash
# Unpacks the add-on's zip into a copy of the demo, and runs the checks there: in both renderers, as a server, and in an
# exported game. Then it follows the manual in an empty project. Run tools/godot.sh first.
#
# $GODOT names Godot, and $GODOT_TEMPLATE its Linux release export template. $GODOT_LAUNCHER, if it is set, is a program
# that starts the exported game, for a template that runs only in a container.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../.."
folder=$PWD/build-godot
project=$folder/checks/project
godot=${GODOT:-godot}
if ! template=$(command -v "${GODOT_TEMPLATE:-godot-template-release}"); then
    echo "Godot's Linux export template is needed. Install godot-template-release, or name it in \$GODOT_TEMPLATE." >&2
    exit 1
fi

rm -rf "$folder/checks"
mkdir -p "$project/checks" "$folder/checks/game"
export XDG_DATA_HOME=$folder/checks/data XDG_CONFIG_HOME=$folder/checks/config XDG_CACHE_HOME=$folder/cache
export MESA_SHADER_CACHE_DIR=$folder/cache
log=$folder/checks/log

fail() {
    echo "$1" >&2
    exit 1
}

# quietly COMMAND...: fails, and shows what Godot said, if it fails or reports an error.
quietly() {
    if ! timeout 600 "$@" >"$log" 2>&1 || grep -q 'ERROR' "$log"; then
        fail "$(<"$log")"
    fi
}

# `--import` would do, but Godot 4.6 crashes as it quits from the first import of any extension that has a class.
open_once() {
    cmake -E chdir "$1" cmake -E tar xf "$folder/spraybake-godot.zip"
    quietly "$godot" --headless --path "$1" --editor --quit-after 300
}

# check COMMAND...: runs suites. They provoke errors on purpose, and catch any others themselves, until Godot quits.
check() {
    if ! timeout 900 xvfb-run -a "$@" >"$log" 2>&1 || sed '1,/ passed, /d' "$log" | grep -qE 'ERROR|WARNING'; then
        fail "$(<"$log")"
    fi
    grep -E '^Drawing with | passed, 0 failed$' "$log"
}

window=(--resolution 480x360 --audio-driver Dummy)
cp -r engine/godot/demo/. "$project"
cp tests/godot/*.gd tests/godot/*.tscn "$project/checks"
sed -i 's|res://main.tscn|res://checks/checks.tscn|' "$project/project.godot"
open_once "$project"

echo "-- The libraries need only the system's own"
objdump -p "$project"/addons/spraybake/bin/*.so | grep NEEDED | grep -vE 'libc\.|libm\.|ld-linux' && fail "Linux lacks that."
x86_64-w64-mingw32-objdump -p "$project"/addons/spraybake/bin/*.dll >"$log"
grep 'DLL Name' "$log" | grep -viE 'kernel32|msvcrt|user32|gdi32|opengl32' && fail "Windows lacks that."
grep -q '\] spraybake_godot_start$' "$log" || fail "The DLL does not export its entry point."

for renderer in forward_plus gl_compatibility; do
    echo "-- $renderer"
    check "$godot" --path "$project" --rendering-method "$renderer" "${window[@]}" -- painting meshes materials budget demo
    grep -q "^Drawing with $renderer" "$log" || fail "Godot could not use $renderer. Is there a Vulkan driver?"
done

echo "-- A server"
check env --unset=DISPLAY "$godot" --path "$project" --headless -- questions

echo "-- An exported game"
cat >"$project/export_presets.cfg" <<END
[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
custom_template/release="$template"
END
quietly "$godot" --headless --path "$project" --export-release Linux "$folder/checks/game/game.x86_64"
check ${GODOT_LAUNCHER:+"$GODOT_LAUNCHER"} "$folder/checks/game/game.x86_64" "${window[@]}" -- painting materials questions

# snippet LANGUAGE NUMBER
snippet() {
    awk -v fence="\`\`\`$1" -v number="$2" '/^```/ { inside = $0 == fence && ++count == number; next } inside' docs/godot.md
}

echo "-- The manual's snippets, in a new project"
mkdir "$folder/checks/new"
cp tests/godot/manual/* "$folder/checks/new"
snippet gdscript 1 >"$folder/checks/new/sprayer.gd"
{ echo 'extends Node3D' && snippet gdscript 2; } >"$folder/checks/new/shooter.gd"
snippet glsl 1 >"$folder/checks/new/swaying.gdshader"
(($(grep -c . "$folder/checks/new/sprayer.gd") <= 10)) || fail "The manual's first script has over ten lines."
open_once "$folder/checks/new"
quietly xvfb-run -a "$godot" --path "$folder/checks/new" "${window[@]}"
grep 'is painted' "$log"
