# How all of the project's C is compiled, and the GL loader that it shares.
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

# The suffix of the platform layers' file names, as in platform_posix.c.
if(WIN32)
  set(SPRAYBAKE_SYSTEM windows)
else()
  set(SPRAYBAKE_SYSTEM posix)
endif()

if(NOT SPRAYBAKE_CORE_ONLY)
  find_package(PkgConfig REQUIRED)
endif()
find_package(Threads REQUIRED)

# Without fused multiply-adds, a splat's seed and an unwrap give the same result on every processor.
add_compile_options(-ffp-contract=off -fno-math-errno)

# The shared libraries' ABI number. It rises with each release that programs must be compiled again for.
set(SPRAYBAKE_SOVERSION 2)

add_compile_definitions(_GNU_SOURCE CGLM_ALL_UNALIGNED SPRAYBAKE_VERSION="${PROJECT_VERSION}")
# SDL.h would include every processor intrinsic, which takes longer than the rest of a file's compiling.
add_compile_definitions(SDL_DISABLE_IMMINTRIN_H)
if(SPRAYBAKE_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(SPRAYBAKE_SANITIZE_THREADS)
  add_compile_options(-O1 -g1 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

# Clang's check of pointer arithmetic objects to adding 0 to NULL, which every loop over an empty array does.
if(SPRAYBAKE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow)
endif()

function(spraybake_strict target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    -Wformat=2 -Wundef -Wvla -Wno-overlength-strings -Wno-unused-parameter
    $<$<C_COMPILER_ID:GNU>:-Wshadow=local>
    $<$<BOOL:${SPRAYBAKE_WERROR}>:-Werror>)
  # MinGW's isfinite and isinf set this warning off for any double.
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
endfunction()

# Both versions of glad have the same command name, and neither prints its version. Only glad 2 has --merge.
find_program(GLAD glad REQUIRED)
execute_process(COMMAND ${GLAD} --help OUTPUT_VARIABLE glad_help ERROR_QUIET)
if(NOT glad_help MATCHES "--merge")
  message(FATAL_ERROR "glad 2 is needed, and ${GLAD} is not it. Install Debian's python3-glad or PyPI's glad2, "
    "and name its program with -DGLAD=PATH.")
endif()

# --mx puts the functions in a struct, so that each world has its own and there are no globals.
set(glad_folder ${PROJECT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=4.5
          --extensions GL_EXT_texture_filter_anisotropic,GL_EXT_polygon_offset_clamp,GL_ARB_polygon_offset_clamp
          --out-path ${glad_folder} c --mx VERBATIM)
add_library(spraybake_glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(spraybake_glad SYSTEM PUBLIC ${glad_folder}/include)
