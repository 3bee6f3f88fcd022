#!/usr/bin/env bash
# Checks the files named, or else the whole project. Runs every linter, then fails if any did.
#
#   scripts/lint.sh [FILE...]
#
# clang-tidy reads the compile commands in $BUILD_DIR (build/ by default). It cannot parse recent
# CUDA headers, so CUDA files get clang-format here and nvcc's warnings in the build. Those of the
# Python module are in python/ there, once its tests or `scripts/wheel.sh build` have run.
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
  scripts/venv.sh "$python_tools" scripts/lint-requirements.txt || return
  "$python_tools/bin/$1" "${@:2}"
}

# clang_tidy [OPTION...] checks the sources named on standard input, and through them the headers.
clang_tidy() {
  xargs -r -d'\n' -n1 -P"$(nproc)" clang-tidy --quiet -p "$build" --config-file=.clang-tidy \
    --extra-arg=-Wno-unknown-warning-option "$@" 2>&1 | sed '/^[0-9]* warnings\? generated\.$/d'
}

tidy_each() { printf '%s\n' "$@" | clang_tidy; }

# Most of clang-tidy's time goes on system headers, so it reads the build's unity sources in place
# of the files that they include. Each of those is then only parsed alone, for what a unity source
# hides: a missing #include, and the warnings that are given for the main file only.
tidy_all() {
  local unity united status=0
  unity=$(sed -n 's|^ *"file": "\(.*/Unity/.*\)",\?$|\1|p' "$build/compile_commands.json")
  united=$(printf %s "$unity" | xargs -r -d'\n' sed -n 's|^#include "\(.*\)"$|\1|p' |
    xargs -r -d'\n' realpath --relative-to=.)
  printf '%s\n' "$unity" "$@" | grep -vxF -e "$united" -e '' | clang_tidy || status=1
  printf %s "$united" | clang_tidy --checks='-*,misc-unused-using-decls' || status=1
  return $status
}

check '\.(cpp|hpp|cu|cuh)$' clang-format --dry-run --Werror
check '\.sh$|^\.ci/run$' shellcheck
check '\.pyi?$' python_tool ruff check --quiet
check '\.pyi?$' python_tool ruff format --check --quiet
check '\.py$' python_tool mypy
if (($# > 0)); then tidy=tidy_each; else tidy=tidy_all; fi
check '^(app|cuda|examples|src|tests)/.*\.cpp$' $tidy
build=$build/python check '^python/.*\.cpp$' $tidy

if ((${#failed[@]} > 0)); then
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
