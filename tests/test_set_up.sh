#!/usr/bin/env bash
# The set-up scripts install only what is missing, and nothing when nothing is. Functions stand in for the system.
# shellcheck disable=SC2317 source=tests/support/testing.sh
source tests/support/testing.sh
# shellcheck source=tools/packages.sh
source tools/packages.sh

dpkg-query() {
    case ${*: -1} in
    present) echo "install ok installed" ;;
    removed) echo "deinstall ok config-files" ;;
    *) return 1 ;;
    esac
}
apt-get() { echo "apt-get $*"; }
env() { "${@:2}"; }
sudo() { echo -n "sudo " && "$@"; }

expect 0 install_missing present
same "$stdout$stderr" ""
expect 0 install_missing absent present removed
prefix=$( ((EUID == 0)) || echo "sudo ")
same "$stdout" "${prefix}apt-get update -qq
${prefix}apt-get install -y -qq --no-install-recommends absent removed"

expect 2 tools/test.sh nonsense
contains "$stderr" "test slow format shell"
