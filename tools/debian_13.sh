#!/usr/bin/env bash
# Runs a command on a copy of the working tree, inside a Debian 13 root that debootstrap makes. It must run as root.
#
# The root is kept in $SPRAYBAKE_DEBIAN_13, with its packages and its build, so a later run compiles only what changed.
set -euo pipefail
tree=$(dirname "$(dirname "$(realpath "$0")")")
root=${SPRAYBAKE_DEBIAN_13:-/var/tmp/spraybake/debian-13}

if (($# == 0)); then
    echo "Usage: tools/debian_13.sh COMMAND [ARGUMENT...]" >&2
    exit 2
fi

# The first of this machine's apt sources that is Debian's main archive.
find_mirror() {
    apt-get update -qq >&2 || true
    # shellcheck disable=SC2016 # apt expands the field
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

mkdir -p "$(dirname "$root")"
exec 9>"$root.lock"
flock 9

# debootstrap removes its own folder from the root when it has finished.
if [[ ! -f $root/etc/debian_version || -d $root/debootstrap ]]; then
    mirror=$(find_mirror)
    if [[ -z $mirror ]]; then
        echo "None of this machine's apt sources is a Debian mirror, so Debian 13 cannot be fetched." >&2
        exit 1
    fi
    debootstrap --variant=minbase trixie "$root" "$mirror"
fi
cp --dereference /etc/resolv.conf /etc/hosts "$root/etc/"
apt-config dump | sed -n '/^Acquire::https\?::Proxy/Ip' >"$root/etc/apt/apt.conf.d/90proxy"

# Files are compared by content, so an unchanged file keeps its time whichever checkout it comes from.
rsync --recursive --links --perms --checksum --delete --exclude=/.git --exclude='/build*/' "$tree/" "$root/spraybake/"

# The mounts belong to a namespace of their own, so they end with the command.
# shellcheck disable=SC2016 # the inner shell expands its arguments
unshare --mount bash -ec '
    mount --rbind /dev "$0/dev"
    mount --rbind /sys "$0/sys"
    mount -t proc proc "$0/proc"
    exec chroot "$0" env --ignore-environment --chdir=/spraybake HOME=/root LANG=C.UTF-8 \
        PATH=/usr/sbin:/usr/bin "$@"' "$root" "$@" 9>&-
