# shellcheck shell=bash disable=SC2034
# Goes to a scratch folder with wall.obj, a 2 m wall, and painting.jsonl: red on its left at 1 s, blue on its right at 2.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
unset DISPLAY WAYLAND_DISPLAY
cli=$build/spraybake-cli
cd "$scratch" || exit

printf '%s\n' 'o wall' 'v -1 -1 0' 'v 1 -1 0' 'v 1 1 0' 'v -1 1 0' 'vt 0 0' 'vt 1 0' 'vt 1 1' 'vt 0 1' \
    'f 1/1 2/2 3/3 4/4' >wall.obj
cat >painting.jsonl <<'END'
{"spraybake": 1}
{"op": "spray", "t": 1, "from": [-0.5, 0, 1], "dir": [0, 0, -1], "color": "#ff0000", "angle": 20, "amount": 1}
{"op": "spray", "t": 2, "from": [0.5, 0, 1], "dir": [0, 0, -1], "color": "#0000ff", "angle": 20, "amount": 1}
END

# The hues on the left and right of a 64 x 64 picture of the wall.
hues() {
    echo "$(hue "$1" 16 32) $(hue "$1" 48 32)"
}
