#!/usr/bin/env bash
# Installs the packages from packages.txt that are missing, and says which.
#
#   scripts/setup.sh GROUP...        the groups are build, test and lint
set -euo pipefail
export LC_ALL=C
list=$(dirname "${BASH_SOURCE[0]}")/packages.txt

say() { printf '%s\n' "$@" >&2; }
fail() {
  say "metamarch: $1" "${@:2}"
  exit 1
}

# Prints "package oldest-version" for each package in the groups.
wanted() {
  awk -v groups=" $* " '$1 != "" && index(groups, " " $1 " ") { print $2, ($3 == "" ? "0~" : $3) }' "$list"
}

installed_version() {
  dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$1" 2>/dev/null |
    awk '$1 == "installed" && !seen++ { print $2 }' || true
}

offered_version() { apt-cache policy "$1" | awk '$1 == "Candidate:" && $2 != "(none)" { print $2 }'; }

at_least() { [[ -n $1 ]] && dpkg --compare-versions "$1" ge "$2"; }

apt_get() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq \
    -o DPkg::Lock::Timeout=120 -o DPkg::Use-Pty=0 "$@" >&2
}

# Stops with one message that names every package this release cannot supply.
check_offered() {
  local package offered release problems=()
  for package in "$@"; do
    offered=$(offered_version "$package")
    if [[ -z $offered ]]; then
      problems+=("  $package: not offered")
    elif ! at_least "$offered" "${oldest[$package]}"; then
      problems+=("  $package: version $offered is older than ${oldest[$package]}")
    fi
  done
  ((${#problems[@]} > 0)) || return 0
  release=$(sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release)
  fail "$release cannot supply these packages:" "${problems[@]}" \
    "Use Debian 12, Ubuntu 24.04 or a later release. On Ubuntu they are in 'universe':" \
    "  sudo add-apt-repository universe" \
    "Or install them another way, and build with: cmake -B build && cmake --build build"
}

(($# > 0)) || fail "name the groups to install: build, test or lint"
if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  say "This is not Debian or Ubuntu, so nothing is installed. If the build fails, install your" \
    "distribution's versions of: $(wanted "$@" | cut -d' ' -f1 | xargs)"
  exit 0
fi

declare -A oldest
missing=()
while read -r package version; do
  oldest[$package]=$version
  at_least "$(installed_version "$package")" "$version" || missing+=("$package")
done < <(wanted "$@")
((${#missing[@]} > 0)) || exit 0

if ((EUID != 0)) && ! command -v sudo >/dev/null; then
  fail "packages are missing and there is no sudo. Ask an administrator to run:" \
    "  apt-get install ${missing[*]}"
fi
say "Installing missing packages: ${missing[*]}"
# One broken third-party source fails the update, though the distribution's own lists are fine.
apt_get update || say "Some package lists could not be updated; going on with the rest."
check_offered "${missing[@]}"
apt_get install -y --no-install-recommends "${missing[@]}" ||
  fail "could not install: ${missing[*]}"
