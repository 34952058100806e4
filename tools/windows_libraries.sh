#!/usr/bin/env bash
# Cross-builds the libraries that the Windows programs need, from Debian's source packages.
#
# They are kept in $SPRAYBAKE_WINDOWS, and each is built again only when its recipe changes.
# shellcheck disable=SC2317 # the recipes are called by name
set -euo pipefail
toolchain=$(dirname "$(realpath "$0")")/cmake/mingw.cmake
store=${SPRAYBAKE_WINDOWS:-/var/tmp/spraybake/windows}
prefix=$store/installed
target=x86_64-w64-mingw32
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# apt, with lists of its own that name Debian's sources.
apt_sources() {
    apt-get -qq -o Dir::Etc::SourceList="$store/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$store/apt/lists" -o Dir::Cache="$store/apt" "$@"
}

# fetch PACKAGE/SUITE unpacks a source package as a folder of the package's name.
fetch() {
    if [[ ! -v lists_are_fresh ]]; then
        local mirror
        # shellcheck disable=SC2016 # apt expands the field
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
        printf "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror//%/%%} %s main\n" \
            bookworm trixie >"$store/apt/sources.list"
        apt_sources update
        lists_are_fresh=
    fi
    local name=${1%/*}
    rm -rf "$name" "$name"_*.dsc
    apt_sources source --download-only "$1"
    dpkg-source --extract "$name"_*.dsc "$name"
}

with_cmake() {
    cmake -G Ninja -B cross --toolchain "$toolchain" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DBUILD_SHARED_LIBS=ON "$@"
    cmake --build cross
    cmake --install cross --strip
}

with_configure() {
    ./configure --host=$target --prefix="$prefix" --disable-static CC=$target-gcc-posix CFLAGS=-O2 "$@"
    make -j "$CMAKE_BUILD_PARALLEL_LEVEL" install-strip
}

# The recipes. Each runs in its package's folder.

recipe_cjson() { with_cmake -DENABLE_CJSON_TEST=OFF -DENABLE_CUSTOM_COMPILER_FLAGS=OFF; }

recipe_meshoptimizer() { with_cmake -DMESHOPT_BUILD_SHARED_LIBS=ON -DMESHOPT_SOVERSION=2; }

recipe_libwebp() { with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF; }

recipe_libxml2() { with_cmake -DLIBXML2_WITH_{FTP,HTTP,ICONV,LZMA,MODULES,PROGRAMS,PYTHON,TESTS,ZLIB}=OFF; }

recipe_libsdl2() { with_cmake -DSDL_{STATIC,TEST,RENDER,OPENGLES,VULKAN}=OFF; }

recipe_libsdl2-mixer() { with_cmake -DSDL2MIXER_{VENDORED,SAMPLES,FLAC,MOD,MP3,MIDI,OPUS}=OFF -DSDL2MIXER_VORBIS=STB; }

recipe_ode() {
    grep -rl '<Windows.h>' . | xargs sed -i 's/<Windows.h>/<windows.h>/'
    with_cmake -DODE_WITH_{DEMOS,TESTS}=OFF -DODE_DOUBLE_PRECISION=ON
    sed -i 's/-lode$/-lode_double/' "$prefix/lib/pkgconfig/ode.pc"
}

recipe_lcms2() { with_configure --without-{jpeg,tiff,zlib}; }

recipe_dav1d() {
    meson setup cross --cross-file package/crossfiles/$target.meson --prefix "$prefix" --libdir lib --strip -Denable_{asm,tools,tests}=false
    ninja -C cross -j "$CMAKE_BUILD_PARALLEL_LEVEL" install
}

recipe_libavif() { with_cmake -DAVIF_CODEC_DAV1D=SYSTEM -DAVIF_LIBYUV=OFF; }

recipe_draco() { with_cmake -DBUILD_SHARED_LIBS=OFF -DCMAKE_UNITY_BUILD=ON; }

recipe_enet() {
    autoreconf --install
    with_configure --enable-static --disable-shared
    sed -i 's/-lenet$/-lenet -lws2_32 -lwinmm/' "$prefix/lib/pkgconfig/libenet.pc"
}

recipe_libsodium() {
    autoreconf --install
    with_configure --enable-minimal --disable-ssp
}

# Debian takes minizip, stb and utf8cpp out of assimp, and makes it need Draco.
recipe_assimp() {
    patch --reverse -p1 <debian/patches/use-system-libdraco.patch
    (cd .. && fetch zlib/bookworm)
    cp -r ../zlib/contrib/minizip contrib/unzip
    cp -r /usr/include/stb /usr/include/utf8cpp/* include
    sed -i '/unzip\/crypt\.c/d; /assimp\.rc/d' code/CMakeLists.txt
    with_cmake -DASSIMP_BUILD_{ALL_IMPORTERS_BY_DEFAULT,TESTS,ASSIMP_TOOLS,ZLIB}=OFF -DASSIMP_WARNINGS_AS_ERRORS=OFF \
        -DASSIMP_BUILD_{3DS,COLLADA,FBX,OBJ,PLY,STL}_IMPORTER=ON -DASSIMP_{NO_EXPORT,BUILD_MINIZIP}=ON
}

mkdir -p "$store"/{apt/lists/partial,sources,built} "$prefix"/{bin,licences}
exec 9>"$store/lock"
flock 9
cd "$store/sources"

# A package comes after those that it needs.
for package in {cjson,meshoptimizer,libwebp,libxml2,libsdl2,libsdl2-mixer,ode,assimp,lcms2,dav1d}/bookworm \
    libavif/trixie draco/bookworm {enet,libsodium}/trixie; do
    name=${package%/*}
    recipe=$(echo "$package" && declare -f "recipe_$name")
    [[ -f $store/built/$name && $(<"$store/built/$name") == "$recipe" ]] && continue
    echo "Building $name for Windows. Its log is $store/$name.log" >&2
    fetch "$package" >"$store/$name.log" 2>&1
    (
        cd "$name"
        "recipe_$name"
    ) >>"$store/$name.log" 2>&1
    cp "$name/debian/copyright" "$prefix/licences/$name.txt"
    echo "$recipe" >"$store/built/$name"
done

# The compiler's own libraries and zlib come ready built, and the rest are headers and fonts.
for library in libgcc_s_seh-1 libstdc++-6 libwinpthread-1 zlib1; do
    $target-strip -p -o "$prefix/bin/$library.dll" "$($target-g++-posix -print-file-name=$library.dll)"
done
for package in gcc-mingw-w64-base mingw-w64-common libz-mingw-w64 libcglm-dev libstb-dev libutfcpp-dev python3-glad \
    fonts-dejavu-core; do
    cp -p "/usr/share/doc/$package/copyright" "$prefix/licences/$package.txt"
done
# Debian's notices point to these for the full texts.
cp -p /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1} "$prefix/licences"
