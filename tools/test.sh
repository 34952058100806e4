#!/usr/bin/env bash
# Installs what is missing, then runs every check, or the stages that are named.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh

stages=(format shell python build shaders tidy test sanitize)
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

run_tests() {
    ctest --parallel "$cores" --output-on-failure --no-tests=error --timeout 300 --test-dir "$@"
}

stage_format() {
    files_named '*.[ch]' | xargs -0 -n 50 -P "$cores" clang-format --dry-run --Werror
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

# The filter drops clang's count of the warnings that it hid in other people's headers.
stage_tidy() {
    generate_sources
    files_named '*.c' | xargs -0 -n 4 -P "$cores" clang-tidy -p build --quiet 2>&1 | sed '/warnings\? generated\.$/d'
}

stage_test() {
    stage_build
    run_tests build
}

# A sanitized library cannot be packaged or linked into another project.
stage_sanitize() {
    configure sanitize build-sanitize
    cmake --build build-sanitize --parallel "$cores"
    run_tests build-sanitize --label-exclude '^package$'
}

for stage; do
    if ! declare -F "stage_$stage" >/dev/null; then
        echo "Usage: tools/test.sh [STAGE...], where a stage is one of: ${stages[*]}" >&2
        [[ $stage == --help ]] && exit 0
        exit 2
    fi
done
(($#)) || set -- "${stages[@]}"

install_missing "${play_packages[@]}" "${test_packages[@]}"
for stage; do
    echo "== $stage"
    start=$SECONDS
    "stage_$stage"
    echo "== $stage passed in $((SECONDS - start)) s"
done
