#!/usr/bin/env bash
# A pen's pressure drives the can and its eraser buffs, through Xorg and XInput 2. Xvfb has no such devices.
SPRAYBAKE_TEST_DISPLAY=1
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

input_device() {
    printf '%s\n' 'Section "InputDevice"' "Identifier \"$1\"" 'Driver "inputtest"' "Option \"SocketPath\" \"$work/$2\"" \
        'Option "DeviceType" "PointerAbsolute"' 'Option "PointerHasPressure" "true"' 'EndSection'
}

{
    input_device 'Tablet Pen' pen
    input_device 'Tablet Eraser' eraser
    cat <<'END'
Section "ServerFlags"
    Option "AutoAddDevices" "false"
    Option "AutoAddGPU" "false"
EndSection
Section "Device"
    Identifier "card"
    Driver "dummy"
    VideoRam 16384
EndSection
Section "Screen"
    Identifier "screen"
    Device "card"
    DefaultDepth 24
    SubSection "Display"
        Depth 24
        Modes "640x480"
        Virtual 640 480
    EndSubSection
EndSection
Section "ServerLayout"
    Identifier "layout"
    Screen "screen"
    InputDevice "Tablet Pen"
    InputDevice "Tablet Eraser"
EndSection
END
} >"$work/xorg.conf"

/usr/lib/xorg/Xorg -config "$work/xorg.conf" -configdir "$work" -logfile "$work/xorg.log" -noreset -nolisten tcp \
    -displayfd 3 3>"$work/display" 2>"$log" &
server=$!
game=$server await "the X server started" test -s "$work/display"
DISPLAY=:$(<"$work/display")
export DISPLAY
coproc tablet { exec python3 "$(dirname "$0")/tablet.py" "$work"; }
pens=$!

# line DEVICE PRESSURE HEIGHT: across the middle of the window, which is in the middle of the screen.
line() {
    echo "$1 $2 0.46 $3 0.54" >&"${tablet[1]}"
    read -r <&"${tablet[0]}"
    catch_up
}

# Tests the array of strokes, each an array of its sprays.
strokes() {
    holds "reduce .[] as \$event ([]; if \$event.op == \"stroke\" then . + [[]]
        elif \$event.op == \"spray\" then .[-1] += [\$event] else . end) | $1"
}

write_wall "$work/wall.obj"
start_game "$work/wall.obj" --recording "$recording" --texture-size 128
xdotool key v
line pen 0.2 0.45
line pen 1 0.5
check "the pen paints" sees '. > 0.05'
painted=$share
line eraser 1 0.5
check "the eraser takes paint off" sees ". < $painted / 2"
xdotool mousemove --window "$window" 160 110
spray_more 1
xdotool mouseup 1
quit_game

check "each line is one stroke" strokes 'length == 4'
check "a light touch lays less paint" strokes 'map(map(.amount) | add) | .[0] < .[1] / 2'
check "only the eraser buffs" strokes 'map(map(.finish == "buff") | unique) == [[false], [false], [true], [false]]'
kill "$pens" "$server"
wait
