#!/usr/bin/env bash
# Installs what is missing, then builds and runs the tests, or runs the stages that are named.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh

stages=(build test slow format shell python shaders tidy sanitize sanitize-all threads threads-all allocations kills properties
    fuzz limits zink debian-13 drivers assimp windows godot)
cores=$(nproc)

files_named() {
    find docs engine game tests tools -name "$1" -print0
}

# configure PRESET FOLDER. CMake cannot change the generator of a folder that plain CMake set up.
configure() {
    local fresh=()
    grep -qs '^CMAKE_GENERATOR:INTERNAL=Ninja$' "$2/CMakeCache.txt" || fresh=(--fresh)
    cmake --preset "$1" "${fresh[@]}" --log-level=WARNING >/dev/null
}

generate_sources() {
    configure dev build
    cmake --build build --target spraybake_glad spraybake_shader_headers
}

# All builds share the driver's shader cache, so each shader is compiled once. Tests of windows and networks mostly wait,
# so one more runs than there are cores.
run_tests() {
    MESA_SHADER_CACHE_DIR=$PWD/build ctest --parallel $((cores + 1)) --output-on-failure --no-tests=error --timeout 300 --test-dir "$@"
}

stage_format() {
    { files_named '*.[ch]' && files_named '*.cpp'; } | xargs -0 -n 50 -P "$cores" clang-format --dry-run --Werror
}

stage_shell() {
    files_named '*.sh' | xargs -0 shellcheck --external-sources .ci/run
}

# Debian's Python has the generators' libraries; another may come first on PATH.
stage_python() {
    files_named '*.py' | xargs -0 /usr/bin/python3 -m flake8
    /usr/bin/python3 -m mypy --disallow-untyped-defs --ignore-missing-imports tools/generate
}

stage_build() {
    configure dev build
    cmake --build build --parallel "$cores"
}

stage_shaders() {
    generate_sources
    find shaders -type f ! -name '*.glsl' -printf 'build/generated/%p\0' | xargs -0 -n 1 -P "$cores" glslangValidator
}

# clang-tidy runs every check over cglm's thousand inline functions and the SSE intrinsics behind them, in each file,
# only to hide what it finds there. A copy of cglm's headers with the function bodies removed halves its time.
declare_cglm() {
    rm -rf build/tidy
    mkdir build/tidy
    cp -r "$(sed -n 's/^CGLM_INCLUDE:PATH=//p' build/CMakeCache.txt)/cglm" build/tidy
    find build/tidy -name '*.h' -exec perl -0pi -e 's/^CGLM_INLINE\s+([^{;#]*?\))\s*\{.*?^\}/$1;/gms' {} +
}

# The files that only Windows uses need its headers, and are left out. The filter drops
# clang's count of the warnings that it hid in other people's headers.
stage_tidy() {
    generate_sources
    declare_cglm
    files_named '*.c' | grep -zvE '_(windows|zlib)\.c$|^engine/godot/' | xargs -0 -n 4 -P "$cores" clang-tidy -p build --quiet --extra-arg=-U__SSE__ \
        --extra-arg=-U__SSE2__ --extra-arg-before="-isystem$PWD/build/tidy" 2>&1 | sed '/warnings\? generated\.$/d'
}

stage_test() {
    stage_build
    run_tests build --label-exclude '^slow$'
}

stage_slow() {
    stage_build
    run_tests build --label-regex '^slow$'
}

# A sanitized library cannot be packaged or linked into another project.
run_sanitized() {
    configure sanitize build-sanitize
    cmake --build build-sanitize --parallel "$cores"
    # GCC 12's leak checker can misread the size of a driver's thread-local storage, and crash at exit.
    ASAN_OPTIONS=intercept_tls_get_addr=0 run_tests build-sanitize --label-exclude "^($1)\$"
}

stage_sanitize() {
    run_sanitized 'package|long'
}

stage_sanitize-all() {
    run_sanitized package
}

# ThreadSanitizer needs addresses that are not as random as newer kernels make them. It cannot see llvmpipe's atomics,
# and would report races between that driver's threads, so the driver runs without them.
run_threaded() {
    configure threads build-threads
    cmake --build build-threads --parallel "$cores" --target threaded_tests
    TSAN_OPTIONS=halt_on_error=1 LP_NUM_THREADS=0 MESA_SHADER_CACHE_DIR=$PWD/build \
        setarch --addr-no-randomize ctest --parallel "$cores" --output-on-failure --no-tests=error --timeout 300 \
        --test-dir build-threads --label-regex '^threads$' "$@"
}

stage_threads() {
    run_threaded --label-exclude '^long$'
}

stage_threads-all() {
    run_threaded
}

# run_long TEST ARGUMENT...
run_long() {
    configure dev build
    cmake --build build --parallel "$cores" --target "$1"
    MESA_SHADER_CACHE_DIR=$PWD/build "build/tests/$1" "${@:2}"
}

# On such small scenes, llvmpipe's threads cost more than they save.
stage_allocations() {
    LP_NUM_THREADS=0 run_long test_allocation_failures 1
}

stage_kills() {
    run_long test_game_kills 200
    run_long test_export_kills 200
    run_long test_company_kills 25
}

stage_properties() {
    LP_NUM_THREADS=0 run_long test_properties 300
    LP_NUM_THREADS=0 run_long test_together 200
}

# Zink is Mesa's OpenGL on Vulkan, and so a second driver. Debian 12's cannot run without a GPU.
stage_zink() {
    install_missing mesa-vulkan-drivers
    stage_build
    export LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=zink MESA_LOADER_DRIVER_OVERRIDE=zink SPRAYBAKE_TEST_DRIVER=zink
    run_tests build --label-regex '^gl$'
    unset LIBGL_ALWAYS_SOFTWARE GALLIUM_DRIVER MESA_LOADER_DRIVER_OVERRIDE SPRAYBAKE_TEST_DRIVER
}

in_debian_13() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo --preserve-env=SPRAYBAKE_DEBIAN_13)
    install_missing debootstrap rsync
    "${as_root[@]}" tools/debian_13.sh tools/test.sh "$@"
}

stage_debian-13() {
    in_debian_13 test slow zink
}

# Debian 12 has no stand-in device for AMD's driver.
stage_drivers() {
    if [[ $(</etc/debian_version) == 12* ]]; then
        in_debian_13 drivers
        return
    fi
    install_missing mesa-drm-shim
    configure dev build
    cmake --build build --parallel "$cores" --target spraybake-cli
    tools/drivers.sh build/spraybake-cli
}

# Each target keeps its corpus, and leaves a finding beside it. Leaks are looked for at exit, which is much quicker.
stage_fuzz() {
    install_missing clang libclang-rt-dev
    configure fuzz build-fuzz
    local source target
    for source in tests/fuzz/fuzz_*.c; do
        target=$(basename "$source" .c)
        cmake --build build-fuzz --parallel "$cores" --target "$target"
        mkdir -p "build-fuzz/corpus/$target"
        ASAN_OPTIONS=intercept_tls_get_addr=0:allocator_may_return_null=1 LP_NUM_THREADS=0 \
            "build-fuzz/tests/$target" "build-fuzz/corpus/$target" -max_total_time="${SPRAYBAKE_FUZZ_SECONDS:-600}" \
            -max_len=32768 -timeout=120 -rss_limit_mb=8000 -detect_leaks=0 -artifact_prefix="build-fuzz/corpus/$target-"
    done
}

stage_limits() {
    configure dev build
    cmake --build build --parallel "$cores" --target test_growth test_limits test_net_join
    (ulimit -v 4000000 -t 300 && build/tests/test_limits --long)
    build/tests/test_growth --long
    build/tests/test_net_join --long
}

stage_windows() {
    install_missing "${windows_packages[@]}"
    configure dev build
    cmake --build build --parallel "$cores" --target spraybake_game
    tools/windows.sh
}

# The add-on needs Godot's header, so clang-tidy sees it here and not in the tidy stage.
stage_godot() {
    install_missing "${godot_packages[@]}"
    tools/godot.sh
    tests/godot/run.sh
    find engine/godot -name '*.c' -print0 | xargs -0 -n 4 -P "$cores" clang-tidy -p build-godot/linux --quiet \
        --extra-arg=-U__SSE__ --extra-arg=-U__SSE2__ 2>&1 | sed '/warnings\? generated\.$/d'
}

stage_assimp() {
    configure dev build
    cmake --build build --parallel "$cores" --target spraybake-cli
    tools/assimp_versions.sh build/spraybake-cli
}

for stage; do
    if ! declare -F "stage_$stage" >/dev/null; then
        echo "Usage: tools/test.sh [STAGE...], where a stage is one of: ${stages[*]}" >&2
        echo "With no stage, it builds and runs all but the slow tests." >&2
        [[ $stage == --help ]] && exit 0
        exit 2
    fi
done
(($#)) || set -- test

install_missing "${play_packages[@]}" "${test_packages[@]}"
for stage; do
    [[ $stage != @(format|shell|python|shaders|tidy) ]] || install_missing "${lint_packages[@]}"
    echo "== $stage"
    start=$SECONDS
    "stage_$stage"
    echo "== $stage passed in $((SECONDS - start)) s"
done
