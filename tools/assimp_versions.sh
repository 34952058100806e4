#!/usr/bin/env bash
# Builds the importer against conda-forge's builds of assimp, and runs its tests with each. Then each must load assimp's
# test models as the given tool does, or else name a bug of assimp's in a warning or a refusal.
# Usage: tools/assimp_versions.sh REFERENCE_CLI [VERSION...]
set -euo pipefail
reference=$(realpath "$1")
shift
(($#)) || set -- 5.3.1 5.4.3 6.0.5
cd "$(dirname "$(realpath "$0")")/.."
store=${SPRAYBAKE_ASSIMP:-/var/tmp/spraybake/assimp}
models=/usr/share/assimp/models
mkdir -p "$store"

# describe CLI MODEL writes one line on what the model loads as. Sizes are rounded to three digits.
describe() {
    local json
    if json=$("$1" inspect "$2" --json --uv keep --texture-size 64 2>"$store/said"); then
        jq -c 'def rough: if . > 0 then log10 * 200 + 0.37 | round else 0 end;
            [(.objects[] | [.name, .triangles, .uv, (.area | rough)]), (.clips[] | [.name, (.duration | rough)])]' <<<"$json"
    else
        echo "refused with status $?"
    fi
}

build() {
    local prefix=$store/$1 folder=$2
    if [[ ! -f $prefix/lib/pkgconfig/assimp.pc ]]; then
        command -v micromamba >/dev/null || { echo "micromamba is needed, to fetch assimp $1." >&2 && exit 1; }
        micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "assimp=$1"
    fi
    # Only assimp and the C++ library that it needs come from there, and not the others that were installed with it.
    mkdir -p "$folder/pkgconfig"
    cp "$prefix/lib/pkgconfig/assimp.pc" "$folder/pkgconfig"
    PKG_CONFIG_PATH=$folder/pkgconfig cmake --preset dev -B "$folder" --log-level=WARNING \
        -DCMAKE_CXX_STANDARD_LIBRARIES="$prefix/lib/libstdc++.so.6" >/dev/null
    local tests=(tests/import/test_*.c)
    tests=("${tests[@]##*/}")
    cmake --build "$folder" --parallel "$(nproc)" --target spraybake-cli "${tests[@]%.c}" -- --quiet
}

mapfile -t files < <(find "$models" -regextype posix-extended -iregex '.*\.(gltf|glb|obj|fbx|dae|ply|stl|3ds)' | sort)
wanted=()
for file in "${files[@]}"; do
    wanted+=("$(describe "$reference" "$file")")
done

failed=0
for version; do
    echo "-- assimp $version"
    folder=$store/build-$version-$(cksum <<<"$PWD" | cut -d ' ' -f 1)
    build "$version" "$folder"
    ctest --test-dir "$folder" --tests-regex '^test_import' --output-on-failure --no-tests=error || failed=1
    same=0
    for i in "${!files[@]}"; do
        got=$(describe "$folder/spraybake-cli" "${files[i]}")
        if [[ $got == "${wanted[i]}" ]]; then
            same=$((same + 1))
        elif grep -q 'assimp [0-9]' "$store/said"; then
            grep -m 1 'assimp [0-9]' "$store/said"
        elif [[ ${wanted[i]} == "refused with status 1" && $got != refused* ]]; then
            echo "${files[i]} loads only with this version"
        else
            printf '%s differs:\n  %.300s\n  %.300s\n' "${files[i]}" "${wanted[i]}" "$got"
            cat "$store/said"
            failed=1
        fi
    done
    echo "$same of ${#files[@]} models load the same with assimp $version"
done
exit "$failed"
