#!/usr/bin/env bash
# Checks the files named, or else the whole project. Runs every linter, then fails if any did.
#
#   scripts/lint.sh [FILE...]
#
# clang-tidy reads the compile commands in $BUILD_DIR (build/ by default). It cannot parse recent
# CUDA headers, so CUDA files get clang-format here and nvcc's warnings in the build.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${BUILD_DIR:-$root/build}")
python_tools=$root/.cache/lint

if (($# > 0)); then
  names=$(realpath -e --relative-to="$root" -- "$@")
else
  names=$(git -C "$root" ls-files --cached --others --exclude-standard)
fi
cd "$root"
scripts/setup.sh lint

failed=()
# check PATTERN COMMAND... runs the command on the files that match, if there are any.
check() {
  local files
  mapfile -t files < <(grep -E "$1" <<<"$names")
  ((${#files[@]} > 0)) || return 0
  echo "== ${*:2} (${#files[@]} files)"
  "${@:2}" "${files[@]}" || failed+=("${*:2}")
}

# Runs a tool from lint-requirements.txt, which is installed on first use.
python_tool() {
  if ! cmp -s scripts/lint-requirements.txt "$python_tools/installed"; then
    python3 -m venv "$python_tools" &&
      "$python_tools/bin/pip" install -q --disable-pip-version-check -r scripts/lint-requirements.txt &&
      cp scripts/lint-requirements.txt "$python_tools/installed" || return
  fi
  "$python_tools/bin/$1" "${@:2}"
}

# Headers are checked through the sources that include them.
tidy() {
  printf '%s\0' "$@" |
    xargs -0 -n1 -P"$(nproc)" clang-tidy --quiet -p "$build" --extra-arg=-Wno-unknown-warning-option 2>&1 |
    sed '/^[0-9]* warnings\? generated\.$/d'
}

check '\.(cpp|hpp|cu|cuh)$' clang-format --dry-run --Werror
check '\.sh$|^\.ci/run$' shellcheck
check '\.py$' python_tool ruff check --quiet
check '\.py$' python_tool ruff format --check --quiet
check '\.py$' python_tool mypy
check '\.cpp$' tidy

if ((${#failed[@]} > 0)); then
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
