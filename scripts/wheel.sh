#!/usr/bin/env bash
# Builds the Python wheel, with the libraries that it needs inside it, and prints its path.
#
#   scripts/wheel.sh          has kernels for every GPU generation, and goes into dist/
#   scripts/wheel.sh BUILD    takes the library from a finished build, and goes into BUILD/dist/
#
# $PYTHON names the interpreter. With 3.12 or later, the wheel serves all of those.
set -euo pipefail
exec 3>&1 >&2
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/.cache/wheel
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if (($# > 0)); then
  build=$(realpath -e "$1")
  dist=$build/dist
  cmake --install "$build" --prefix "$build/python/library" >/dev/null
  settings=(build-dir="$build/python" cmake.define.metamarch_ROOT="$build/python/library"
    cmake.define.METAMARCH_WERROR="$(sed -n 's/^METAMARCH_WERROR:BOOL=//p' "$build/CMakeCache.txt")")
else
  "$root/scripts/setup.sh" build
  dist=$root/dist
  settings=(build-dir="$root/build-wheel" cmake.define.METAMARCH_ALL_GPUS=ON)
fi
"$root/scripts/venv.sh" "$tools" "$root/scripts/wheel-requirements.txt"
export PATH=$tools/bin:$PATH

cd "$scratch"
pip wheel -q --disable-pip-version-check --no-build-isolation --no-deps -w plain \
  "${settings[@]/#/--config-settings=}" "$root"
auditwheel repair -w whole plain/*.whl 2>log || { cat log && exit 1; }

# Each library that went in takes its notice with it. Its name there has a hash added.
wheel unpack -d open whole/*.whl >/dev/null
licenses=$(echo open/*/*.dist-info/licenses)
for library in open/*/metamarch.libs/*; do
  package=$(dpkg -S "*/$(basename "$library" | sed -E 's/-[0-9a-f]{8}\././')" | sed -n '1s/:.*//p')
  cp "/usr/share/doc/$package/copyright" "$licenses/$package"
done
mkdir -p "$dist"
wheel pack -d "$dist" open/* >/dev/null
echo "$dist/$(basename whole/*.whl)" >&3
