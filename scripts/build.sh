#!/usr/bin/env bash
# Configures build/ and builds one target in it. Everything it prints goes to standard error.
#
#   scripts/build.sh TARGET [CMAKE OPTION...]
set -euo pipefail
exec >&2
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# One job for each core, unless that leaves a compiler less than 1.5 GiB.
job_count() {
  awk -v cores="$(nproc)" '$1 == "MemAvailable:" {
    jobs = int($2 / 1572864); print (jobs < 1 ? 1 : jobs < cores ? jobs : cores) }' /proc/meminfo
}

has_nvidia_driver() {
  [[ -e /proc/driver/nvidia/version || -e /usr/lib/wsl/lib/libcuda.so.1 ]] || nvidia-smi -L &>/dev/null
}

# The folder of NVIDIA's package repository that serves this system.
nvidia_repository() {
  if [[ -d /usr/lib/wsl ]]; then
    echo wsl-ubuntu/x86_64
  else
    # shellcheck source=/dev/null
    (. /etc/os-release && echo "$ID${VERSION_ID:+${VERSION_ID//./}}/$(uname -m | sed s/aarch64/sbsa/)")
  fi
}

# The major version of the newest CUDA that the driver takes. Its banner says "CUDA Version: 12.4",
# or in later drivers "CUDA UMD Version: 13.3".
driver_cuda() {
  nvidia-smi 2>/dev/null | sed -En 's/.*CUDA (UMD )?Version *: *([0-9]+).*/\2/p' | head -n1 || true
}

# CUDA 13 dropped the cards below sm_75.
has_card_below_sm_75() {
  nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    awk '/^[0-9]+\.[0-9]/ && $1 < 7.5 { found = 1 } END { exit !found }'
}

# The package names only a major version: NVIDIA's repositories lack the older minor ones, and a
# driver runs machine code from any toolkit of its own major version.
print_nvcc_steps() {
  local major
  major=$(driver_cuda)
  if ((${major:-12} < 12)); then
    echo "metamarch runs on the CPU, since this machine's NVIDIA driver takes only CUDA $major."
    echo "To use the GPU, update the driver to 525 or later, and run this command again."
    return
  fi
  if has_card_below_sm_75; then major=12; fi
  cat <<EOF

This machine has an NVIDIA driver but no nvcc that can build for it, so metamarch runs on the CPU.
To use the GPU, install the CUDA Toolkit from NVIDIA. These steps leave your driver as it is:

  wget https://developer.download.nvidia.com/compute/cuda/repos/$(nvidia_repository)/cuda-keyring_1.1-1_all.deb
  sudo dpkg -i cuda-keyring_1.1-1_all.deb
  sudo apt-get update
  sudo apt-get install cuda-toolkit-${major:-12}

Then run this command again: it finds nvcc under /usr/local and builds with CUDA.
For other systems, see https://developer.nvidia.com/cuda-downloads

EOF
}

cached() { grep -qs "^$1\$" "$build/CMakeCache.txt"; }

target=$1
shift
# A folder that plain CMake has configured keeps its generator.
if [[ ! -e $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then set -- -G Ninja "$@"; fi
mkdir -p "$build"
if ! cmake -S "$root" -B "$build" "$@" >"$build/configure.log" 2>&1; then
  cat "$build/configure.log"
  exit 1
fi
sed -n 's/^-- metamarch: /metamarch: /p' "$build/configure.log"
cmake --build "$build" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}"

if cached METAMARCH_CUDA:BOOL=ON && cached METAMARCH_HAS_CUDA:INTERNAL=OFF && has_nvidia_driver; then
  print_nvcc_steps
fi
