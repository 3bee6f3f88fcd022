#!/usr/bin/env bash
# Makes a Python environment with these requirements, unless the one there already has them.
# $PYTHON names the interpreter.
#
#   scripts/venv.sh FOLDER REQUIREMENTS
set -euo pipefail
python=${PYTHON:-python3}

wanted=$("$python" --version && cat "$2")
[[ -e $1/installed && $(<"$1/installed") == "$wanted" ]] && exit
"$python" -m venv --clear "$1"
"$1/bin/pip" install -q --disable-pip-version-check --no-compile -r "$2"
echo "$wanted" >"$1/installed"
