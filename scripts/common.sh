# shellcheck shell=bash
# What the scripts share. Source it; it sets `root` to the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

# The packages under the heading [$1] of packages.txt.
packages_for() {
  awk -v heading="[$1]" '/^\[/ { inside = $0 == heading; next } inside && NF && !/^#/' "$root/scripts/packages.txt"
}

# Installs those of the named Debian packages that are missing.
install_debian() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian, so these must be installed already: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get -qq update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends install "${missing[@]}" >&2
}
