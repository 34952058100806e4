#!/usr/bin/env bash
# Another project builds the library from a git URL, and gets none of the programs.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
cd "$scratch"

# A repository of the files as they stand, committed or not.
git init --quiet --initial-branch=main spraybake
cp -r "$root"/{CMakeLists.txt,LICENSE,engine,shaders,tools} spraybake
git -C spraybake add .
git -C spraybake -c user.name=test -c user.email=test@localhost commit --quiet --no-gpg-sign --message Snapshot

cp -r "$root/docs/examples" host
expect 0 cmake -G Ninja -S host -B built -DSPRAYBAKE_GIT_URL="file://$scratch/spraybake"
expect 0 cmake --build built --target smallest
contains "$(xvfb-run -a built/smallest)" "#e02010"
[[ -x $(dirname "$(find built -name libspraybake.so)")/spraybake-import ]] || fail "no import program beside the library"
same "$(sed -n 's/^CMAKE_BUILD_TYPE:STRING=//p' built/CMakeCache.txt)" ""
