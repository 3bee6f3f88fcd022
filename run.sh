#!/usr/bin/env bash
# Installs what is missing, builds metamarch and starts it with the arguments given.
# With no display and no arguments, it writes a picture and a mesh instead.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
program=$root/build/metamarch

"$root/scripts/setup.sh" build
"$root/scripts/build.sh" metamarch_program

if (($# > 0)) || [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then exec "$program" "$@"; fi

echo "There is no display, so here are a picture and a mesh of the opening scene."
"$program" render classic -o "$root/build/classic.png"
"$program" export classic -o "$root/build/classic.ply"
echo
echo "Picture: $root/build/classic.png"
echo "Mesh:    $root/build/classic.ply"
echo "For what else works without a display: ./run.sh --help"
