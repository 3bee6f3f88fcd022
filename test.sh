#!/usr/bin/env bash
# Installs what is missing, builds everything and runs every test.
# Arguments that start with -D go to CMake, and the rest to CTest: ./test.sh -R Tutorial
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

cmake_options=(-DMETAMARCH_TESTS=ON)
ctest_options=(--output-on-failure --no-tests=error --timeout 900 --parallel "$(nproc)")
for argument in "$@"; do
  if [[ $argument == -D* ]]; then cmake_options+=("$argument"); else ctest_options+=("$argument"); fi
done

"$root/scripts/setup.sh" build test
"$root/scripts/build.sh" all "${cmake_options[@]}"
exec ctest --test-dir "$root/build" "${ctest_options[@]}"
