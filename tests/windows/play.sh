#!/usr/bin/env bash
# Installs the game under Wine, for a user whose name is not ASCII, and plays it. tools/windows.sh runs this.
# Usage: tests/windows/play.sh LINUX_BUILD INSTALLER ZIP
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/../window/driver.sh"
linux=$build
installer=$(realpath "$2")
zip=$(realpath "$3")

# The overrides keep Wine from offering to download its .NET and its web browser.
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8 USER='Zoë 壁' HOME=$work
unset SDL_VIDEODRIVER
trap 'wineserver --kill || true; wineserver --wait; clean_up' EXIT
touch "$log"
wineboot --init
HOME="$WINEPREFIX/drive_c/users/$USER"
rm "$HOME/Documents" # a link, which Wine makes
mkdir "$HOME/Documents"
installed="$WINEPREFIX/drive_c/Program Files/Spraybake"
gallery=$HOME/Documents/spraybake/paintings/alley-1

in_start_menu() {
    [[ $(find "$WINEPREFIX/drive_c" -path '*/Start Menu/*' -name Spraybake.lnk) ]]
}

wine "$installer" /S
check "the Start menu has the game" in_start_menu
check "the licences are installed" test -s "$installed/share/doc/spraybake/licences/assimp.txt"

# The driver starts $build/spraybake, and looks for that process's window.
build=$work/wrapper
mkdir "$build"
printf '#!/usr/bin/env bash\nexec wine %q "$@"\n' "$installed/bin/spraybake.exe" >"$build/spraybake"
chmod +x "$build/spraybake"
has_window() {
    window=$(xdotool search --onlyvisible --name '^Spraybake - ' 2>/dev/null) && xdotool windowfocus --sync "$window"
}

# Wine lets go of the pointer as the window gets the focus, and SDL takes it again within three seconds.
holds_pointer() {
    (($(xdotool getmouselocation mousemove_relative 1 0 getmouselocation mousemove_relative -- -1 0 | uniq | wc -l) == 1))
}

start_game --out 'C:\Exports é'
await "the game held the pointer" holds_pointer
recording=$gallery/$(<"$gallery/current")
xdotool key v # no drips
look_at -2 0.9 3.1
spray_more 10
look_at -1.5 0.5 2.95
spray_more 20
look_at -1.35 0.3 3
spray_more 40
xdotool mouseup 1
await "the crate showed paint" sees '. > 0.02'
painted=$share

xdotool key e
look_at -1.6 1.2 3
await "the crate was lifted" holds 'last_pose("prop_crate_2")[1] > 0.9'
look_at -0.3 1.6 0
await "it was carried off" holds 'last_pose("prop_crate_2")[0] > -0.6'
xdotool key e
look_at -1.35 0.3 3
check "its paint went with it" sees ". < $painted / 4"

look_at -2 0.9 3.1
catch_up
for mode in live split; do
    before=$picture
    xdotool key Tab
    await "$mode mode showed the wall's paint" sees '. > 0.01'
    check "$mode mode differs from the last" is_true "$(compare -metric AE "$before" "$picture" null: 2>&1) > 50"
done

xdotool key Tab ctrl+e
await "the export was done" said 'Exported to'
xdotool key F3 F3 Escape
await "the photo was taken" compgen -G "${recording%.jsonl}-extras/photos/*.png" >/dev/null
check "the photo shows paint" is_true "$(paint_share "${recording%.jsonl}"-extras/photos/*.png) > 0.001"
quit_game

start_game
await "the paint was there after a restart" sees '. > 0.01'
spray_more 5
xdotool mouseup 1
quit_game
check "there is no symbolic link" test -z "$(find "$HOME/Documents/spraybake" -type l)"

# A painting from Windows opens on Linux, where it goes on, and then comes back.
unzip -q "$zip" -d "$work/ü 壁"
tool=$(echo "$work/ü 壁"/*/bin/spraybake-cli.exe)
cp "$recording" "$work/moved.jsonl"
recording=$work/moved.jsonl
build=$linux start_game --recording "$recording"
xdotool click 3
await "Linux added a splat" has_splats 1
quit_game
"$linux/spraybake-cli" bake alley "$recording" --out "$work/linux"
wine "$tool" bake alley "$recording" --out "$work/windows"
for name in prop_crate_2 warehouse_wall_1; do
    check "the game exported $name" test -s "$WINEPREFIX/drive_c/Exports é/${name}_paint.png"
    check "both systems bake the same $name" \
        test "$(compare -metric AE "$work"/{linux,windows}/"${name}_paint.png" null: 2>&1)" = 0
done
start_game --recording "$recording"
xdotool click 3
await "Windows added a splat" has_splats 2
quit_game

# Painting together: the game joins a server on Linux, and a painter on Linux joins a server under Wine.
recording=$work/shared.jsonl
"$linux/spraybake-cli" serve alley "$recording" --listen 127.0.0.1:0 >"$work/invitation" 2>/dev/null &
server=$!
game=$server await "the server was ready" test -s "$work/invitation"
start_game --join "$(<"$work/invitation")"
xdotool click 3
await "the server stored the splat" has_splats 1
quit_game
kill "$server"
wait "$server"
wine "$tool" serve alley "$recording" --listen 127.0.0.1:0 >"$work/second" 2>/dev/null &
game=$! await "the server was ready under Wine" test -s "$work/second"
"$linux/spraybake-cli" join alley "$(<"$work/second")" --play "$recording" --out "$work/fetched.jsonl"
check "Windows stored the second splat" has_splats 2
wineserver --kill
wineserver --wait

# assimp runs in its own program, which finds the model's files whichever way the slashes lean.
write_wall "$WINEPREFIX/drive_c/Mödel 壁/wall.obj"
sed -i '1i mtllib wall.mtl\nusemtl red' "$WINEPREFIX/drive_c/Mödel 壁/wall.obj"
printf 'newmtl red\nKd 1 0 0\n' >"$WINEPREFIX/drive_c/Mödel 壁/wall.mtl"
wine "$tool" inspect 'C:\Mödel 壁\wall.obj' --json >"$work/report.json"
check "a model loads with no warning" jq -e '.warnings == [] and .objects[0].triangles == 2' "$work/report.json" >/dev/null
sed '/<targets>/d' tests/import/flag.dae >"$work/damaged.dae"
timeout 60 wine "$tool" inspect "$work/damaged.dae" 2>"$log" || true
check "a crash in assimp is an error" said 'assimp crashed'
wine "$tool" render alley "$recording" --size 32x32 --out 'C:\nul' 2>"$log" && fail "a device took a picture"

wine "$installed/Uninstall.exe" /S
wineserver --wait
check "the uninstaller removes the game" test ! -e "$installed"
in_start_menu && fail "the uninstaller left the Start menu's entry"
check "the uninstaller leaves paintings" test -s "$gallery/$(<"$gallery/current")"
