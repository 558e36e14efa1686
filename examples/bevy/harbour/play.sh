#!/usr/bin/env bash
# Plays the example on $DISPLAY with real key presses: a pick, a save in mid-cutscene, a skip to the
# end, a load and a rewind. Give it cargo's build folder, where it leaves a picture, `harbour.png`.
set -euo pipefail
build=$(realpath "$1")
log=$build/harbour.log

BEVY_ASSET_ROOT=$(realpath "$(dirname "$0")") NO_COLOR=1 "$build/debug/harbour" >"$log" 2>&1 &
game=$!
trap 'kill $game 2>/dev/null || true' EXIT

fail() {
    cat "$log"
    echo "error: $1" >&2
    exit 1
}

# Presses KEY until the log has said TEXT so many TIMES, as a software renderer may be very slow.
press_until() {
    local key=$1 text=$2 times=$3
    for _ in {1..120}; do
        (($(grep -c "$text" "$log") >= times)) && return
        xdotool key "$key"
        sleep 2
    done
    fail "the game never said \"$text\""
}

window=$(timeout 120 xdotool search --sync --name Harbour) || fail "no window opened"
xdotool windowfocus --sync "$window"
press_until space "a choice" 1
press_until 1 "He will not like that" 1
press_until space "Who is out at this hour" 1
press_until F5 "has been saved" 1
import -window "$window" "$build/harbour.png"
press_until Tab "has ended: Finished" 1
press_until F9 "has gone back" 1
press_until F9 "Who is out at this hour" 2
press_until space "Double fare" 1
press_until BackSpace "Who is out at this hour" 3
! grep -q ERROR "$log" || fail "the game logged an error"
echo "The example played, saved, skipped, loaded and rewound."
