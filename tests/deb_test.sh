#!/bin/bash
# The Debian package names what it needs, and works once unpacked. Nothing is installed on this machine.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

command -v dpkg-shlibdeps >/dev/null || skip "dpkg-dev is not installed"

expect 0 cpack --config "$build/CPackConfig.cmake" -B "$scratch/package"
package=$(echo "$scratch"/package/slipcheck_*.deb)
expect 0 dpkg-deb --extract "$package" unpacked
expect_self_contained "$PWD/unpacked/usr"

# Every system library that a program names must belong to a package that it depends on.
depends=" $(dpkg-deb --field "$package" Depends | tr -d ,) "
find unpacked -type f \( -perm -u+x -o -name '*.so*' \) -exec objdump -p {} \; 2>/dev/null |
  awk '$1 == "NEEDED" { print $2 }' | sort -u >needed
grep -q libmpfr needed || fail "the programs' libraries were not found"
while read -r library; do
  [[ ! -e unpacked/usr/libexec/slipcheck/lib/$library ]] || continue
  owner=$(dpkg-query --search "*/$(gcc -dumpmachine)/$library" | sed -n '1s/:.*//p')
  [[ $depends == *" $owner "* ]] || fail "$library comes from $owner, which is not among:$depends"
done <needed
