# A project of its own: copy this folder to start yours.
cmake_minimum_required(VERSION 3.21)
project(spraybake_examples C)

set(SPRAYBAKE_GIT_URL "" CACHE STRING "Build Spraybake from this repository, in place of an installed one")
if(SPRAYBAKE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(spraybake GIT_REPOSITORY ${SPRAYBAKE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(spraybake)
elseif(NOT TARGET spraybake::spraybake)
  find_package(spraybake 1 REQUIRED)
endif()

find_package(SDL2 REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(smallest smallest.c)
target_link_libraries(smallest PRIVATE spraybake::spraybake SDL2::SDL2)

add_executable(spinning spinning.c)
target_link_libraries(spinning PRIVATE spraybake::spraybake SDL2::SDL2 OpenGL::GL m)

add_executable(turf turf/main.c turf/match.c turf/meshes.c turf/draw.c)
target_link_libraries(turf PRIVATE spraybake::spraybake SDL2::SDL2 OpenGL::GL m)
