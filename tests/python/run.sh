#!/usr/bin/env bash
# Builds the wheel from a finished build, installs it beside the packages that it works with, and
# tests it. To test any other installation, run `pytest` in the checkout.
#
#   tests/python/run.sh BUILD [PYTEST OPTION...]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
environment=$root/.cache/python

METAMARCH_PROGRAM=$(realpath -e "$1/metamarch")
METAMARCH_WHEEL=$("$root/scripts/wheel.sh" "$1")
export METAMARCH_PROGRAM METAMARCH_WHEEL
"$root/scripts/venv.sh" "$environment" "$root/tests/python/requirements.txt"
"$environment/bin/pip" install -q --disable-pip-version-check --no-deps --force-reinstall \
  "$METAMARCH_WHEEL"
cd "$root"
exec "$environment/bin/pytest" "${@:2}"
