# shellcheck shell=bash disable=SC2034
# The packages of Debian 12 and 13 that play.sh and test.sh need, and how they get them.

play_packages=(
    gcc g++ libc6-dev cmake ninja-build pkg-config python3-glad
    libcglm-dev libassimp-dev libstb-dev libcjson-dev libdeflate-dev libwebp-dev libmeshoptimizer-dev libxml2-dev
    libdraco-dev libavif-dev liblcms2-dev libenet-dev libsodium-dev
    libsdl2-dev libsdl2-mixer-dev libode-dev libxi-dev fonts-dejavu-core
    libegl-dev libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri ffmpeg
)

test_packages=(
    libcmocka-dev git jq locales procps dpkg-dev file groff-base assimp-testmodels
    xvfb xauth xdotool x11-apps imagemagick sox python3-pil
    xserver-xorg-core xserver-xorg-video-dummy
)

windows_packages=(
    g++-mingw-w64-x86-64-posix libz-mingw-w64-dev libutfcpp-dev autoconf automake libtool make meson patch
    nsis unzip wine wine64
)

godot_packages=(g++-mingw-w64-x86-64-posix libz-mingw-w64-dev mesa-vulkan-drivers clang-tidy)

lint_packages=(clang-format clang-tidy glslang-tools shellcheck flake8 mypy python3-numpy)

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. Its equivalents of these packages are needed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq || echo "Trying the package lists that are already here." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
