# shellcheck shell=bash
# What the scripts share. Source it; it sets `root` to the checkout. All of it writes to standard error
# only and reads no input, which leaves both streams to the program that a script runs.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$root/build
engine_cache=$(realpath -m "${SLIPCHECK_ENGINE_CACHE:-$root/.cache/engines}")

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "$@"
  exit 2
}

# The lines under the named headings of packages.txt.
lines_for() {
  awk -v wanted=" $* " '
    /^\[/ { inside = index(wanted, " " substr($0, 2, length($0) - 2) " "); next }
    inside && NF && !/^#/' "$root/scripts/packages.txt"
}

# The packages among them that cannot be done without.
packages_for() { lines_for "$@" | awk 'NF == 1'; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$1" 2>/dev/null) == installed* ]]; }

# Whether apt has package lists, and the package is in none of them.
is_not_offered() {
  [[ -n $(apt-get indextargets 2>/dev/null </dev/null) ]] && ! apt-get --simulate install "$1" &>/dev/null </dev/null
}

# Installs those of the named Debian packages that are missing.
install_debian() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian, so these must be installed already: $*"
    return
  fi
  local missing as_root=()
  mapfile -t missing < <(comm -23 <(printf '%s\n' "$@" | sort -u) \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null | sed -n 's/^installed //p' | sort -u))
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo, so run this as root first: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One stale source fails the update, though the others may have all that is needed.
  "${apt[@]}" update >&2 </dev/null || say "apt-get update failed; trying the lists at hand"
  "${apt[@]}" -y --no-install-recommends install "${missing[@]}" >&2 </dev/null ||
    die "could not install ${missing[*]}"
}

# Installs what is missing under the named headings of packages.txt.
install_for() {
  local packages package skipped
  mapfile -t packages < <(packages_for "$@")
  install_debian "${packages[@]}"
  while read -r package skipped; do
    [[ -n $skipped ]] || continue
    is_installed "$package" && continue
    if is_not_offered "$package" || ! (install_debian "$package"); then
      say "$package cannot be installed here, so this is skipped: $skipped"
    fi
  done < <(lines_for "$@")
}

# install_conda NAME PACKAGE...: makes the environment slipcheck-NAME in the cache, unless it is there with these
# packages. Its stamp is written last, so an install that was cut short is done again.
install_conda() {
  local prefix=$engine_cache/slipcheck-$1 packages=("${@:2}") tool
  [[ $(cat "$prefix/stamp" 2>/dev/null) != "${packages[*]}" ]] || return 0
  if ! tool=$(type -P micromamba || type -P mamba || type -P conda); then
    say "${packages[*]} come from conda-forge, but none of micromamba, mamba and conda is on PATH."
    say "Install one of them (micromamba is a single file) and run this again."
    return 1
  fi
  say "installing ${packages[*]} with ${tool##*/}"
  mkdir -p "$engine_cache" && rm -rf "$prefix" &&
    "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "${packages[@]}" >&2 </dev/null &&
    echo "${packages[*]}" >"$prefix/stamp" && return
  say "${tool##*/} could not install ${packages[*]}"
  return 1
}

# Whether the build tree $1 was made where it now lies, and not in a checkout that was moved or copied.
is_own_tree() { [[ $(sed -n 's/^CMAKE_CACHEFILE_DIR:INTERNAL=//p' "$1/CMakeCache.txt" 2>/dev/null) -ef $1 ]]; }

is_configured() { is_own_tree "$build" && [[ -f $build/build.ninja || -f $build/Makefile ]]; }

# Configures build/ with the given CMake options. A new tree has no tests, which need further packages.
configure() {
  local first=()
  is_configured || first=(--fresh -G Ninja -DSLIPCHECK_TESTS=OFF)
  mkdir -p "$build"
  flock "$build" cmake -S "$root" -B "$build" --log-level=WARNING "${first[@]}" \
    -DSLIPCHECK_ENGINE_CACHE="$engine_cache" "$@" >&2 </dev/null || die "CMake could not configure $build"
}

# Builds the named targets of build/, in silence if they are up to date. The lock lets scripts run side by side.
build_targets() {
  flock "$build" cmake --build "$build" --parallel "$(nproc)" --target "$@" </dev/null |
    sed -u '/Re-checking globbed directories/d; /^ninja: no work to do/d' >&2 || die "the build failed"
}

# run_tests TREE [CTEST_OPTION...]
run_tests() { ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 1500 "${@:2}"; }
