#!/usr/bin/env bash
# Fuzzes readers with libFuzzer, ASan and UBSan, one after another. Needs clang and its runtime.
# Usage: tests/fuzz/run.sh [SECONDS [EXTENSION...]]     (600 seconds for each format by default)
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-600}
extensions=("${@:2}")
if [[ ${#extensions[@]} -eq 0 ]]; then
  extensions=(json csv xyz pdb cif ply vtk npy nrrd nii mha mrc cube raw vti vtu bgeo lammpstrj
    npz tif dcm)
fi

cmake -B build-fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DMETAMARCH_FUZZ=ON \
  -DMETAMARCH_CUDA=OFF -DMETAMARCH_APP=OFF
cmake --build build-fuzz --target fuzz_reader

for extension in "${extensions[@]}"; do
  corpus=build-fuzz/corpus/$extension
  mkdir -p "$corpus"
  find tests/data/formats -name "*.$extension" -exec cp {} "$corpus" \;
  # The name also gives a raw file its size and type.
  METAMARCH_FUZZ_NAME=$corpus/input_3x4x5_int16.$extension build-fuzz/fuzz_reader "$corpus" \
    -max_total_time="$seconds" -max_len=4096 -timeout=20 -malloc_limit_mb=256 \
    -artifact_prefix="build-fuzz/$extension-"
done
