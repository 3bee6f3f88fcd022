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

# A toolkit newer than the driver builds programs that the driver refuses, so match the driver.
toolkit_package() {
  local version
  version=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: *\(1[2-9]\)\.\([0-9]*\).*/\1-\2/p' || true)
  echo "cuda-toolkit-${version:-12}"
}

print_nvcc_steps() {
  cat <<EOF

This machine has an NVIDIA driver but no working nvcc 12 or later, so metamarch runs on the CPU.
To use the GPU, install the CUDA Toolkit from NVIDIA. These steps leave your driver as it is:

  wget https://developer.download.nvidia.com/compute/cuda/repos/$(nvidia_repository)/cuda-keyring_1.1-1_all.deb
  sudo dpkg -i cuda-keyring_1.1-1_all.deb
  sudo apt-get update
  sudo apt-get install $(toolkit_package)

Then run this command again: it finds nvcc in /usr/local/cuda and builds with CUDA. The driver must
be 525 or later. For other systems, see https://developer.nvidia.com/cuda-downloads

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
