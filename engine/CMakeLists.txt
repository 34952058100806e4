find_path(CGLM_INCLUDE cglm/struct.h REQUIRED)
if(CMAKE_CROSSCOMPILING)
  # cglm is headers alone, and may lie among this machine's own, which the cross compiler must not see.
  file(COPY ${CGLM_INCLUDE}/cglm DESTINATION borrowed)
  set(CGLM_INCLUDE ${CMAKE_CURRENT_BINARY_DIR}/borrowed)
  set(CGLM_INCLUDE ${CGLM_INCLUDE} PARENT_SCOPE)
endif()

if(WIN32)
  set(system_sources base/deflate_zlib.c)
  set(system_libraries opengl32 gdi32)
  set(deflate_name z)
  find_path(DEFLATE_INCLUDE zlib.h REQUIRED)
  find_library(DEFLATE_LIBRARY NAMES libz.a z REQUIRED)
else()
  set(system_sources base/deflate_libdeflate.c)
  set(system_libraries ${CMAKE_DL_LIBS})
  set(deflate_name deflate)
  find_path(DEFLATE_INCLUDE libdeflate.h REQUIRED)
  find_library(DEFLATE_LIBRARY deflate REQUIRED)
endif()
list(APPEND system_sources base/platform_${SPRAYBAKE_SYSTEM}.c base/platform_context_${SPRAYBAKE_SYSTEM}.c)

# A file is in the core unless it is named here.
set(beyond_core "^(import|export|render)/" "^api/(load|export|render|replay)[.]" "^base/(inputs|json|png)[.]"
  "^scene/(accessor|document|load|model|codecs)[.]" "^unwrap/repack[.]"
  "^formats/(decode|encode|journal|json_line|reader|recorder|recording_file|settings)[.]")
list(JOIN beyond_core | beyond_core)
file(GLOB_RECURSE core_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.c)
list(FILTER core_sources EXCLUDE REGEX "^base/(platform|deflate)_|^scene/codecs_core|^import/program_main|^godot/")
set(other_sources ${core_sources})
list(FILTER core_sources EXCLUDE REGEX ${beyond_core})
list(FILTER other_sources INCLUDE REGEX ${beyond_core})

# An export's loops over pixels gain from being vectorised.
set_source_files_properties(base/png.c export/canvas_strip.c export/image_files.c export/material_bake.c export/shared_bake.c PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# So do the painter's over triangles and cells.
set_source_files_properties(paint/sphere_cull.c paint/cone_cull.c paint/cone_clip.c paint/coarse_depth.c paint/footprint.c paint/cell_blocks.c scene/bend.c
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# stb_image's own code does not pass UBSan.
set_source_files_properties(scene/image.c PROPERTIES COMPILE_OPTIONS $<$<BOOL:${SPRAYBAKE_SANITIZE}>:-fno-sanitize=all>)

# These are compiled once, for all the libraries.
add_library(spraybake_core_objects OBJECT ${core_sources} ${system_sources})
target_include_directories(spraybake_core_objects PUBLIC . include)
target_include_directories(spraybake_core_objects SYSTEM PUBLIC ${CGLM_INCLUDE} ${STB_INCLUDE} ${DEFLATE_INCLUDE})
target_link_libraries(spraybake_core_objects PUBLIC spraybake_glad spraybake_shaders ${DEFLATE_LIBRARY} Threads::Threads
  ${system_libraries} m)
spraybake_strict(spraybake_core_objects)

# Gives a library its public name and its headers.
function(spraybake_publish target name scope)
  add_library(spraybake::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

include(${PROJECT_SOURCE_DIR}/tools/cmake/core.cmake)
if(SPRAYBAKE_GODOT_HEADER)
  add_subdirectory(godot)
endif()
if(SPRAYBAKE_CORE_ONLY)
  return()
endif()

pkg_check_modules(SPRAYBAKE_LIBS REQUIRED IMPORTED_TARGET assimp lcms2 libavif libcjson libwebp libxml-2.0)
find_path(MESHOPT_INCLUDE meshoptimizer.h REQUIRED)
find_library(MESHOPT_LIBRARY meshoptimizer REQUIRED)
# Debian 13's draco.pc has relative paths, which CMake refuses.
find_path(DRACO_INCLUDE draco/compression/decode.h REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)

# The engine's insides, which the unit tests link too.
add_library(spraybake_parts STATIC ${other_sources} import/draco_mesh.cpp base/platform_child_${SPRAYBAKE_SYSTEM}.c
  base/platform_paths_${SPRAYBAKE_SYSTEM}.c)
target_include_directories(spraybake_parts SYSTEM PUBLIC ${MESHOPT_INCLUDE} ${DRACO_INCLUDE})
target_link_libraries(spraybake_parts PUBLIC spraybake_core_objects spraybake_stb PkgConfig::SPRAYBAKE_LIBS
  ${MESHOPT_LIBRARY} ${DRACO_LIBRARY})
spraybake_strict(spraybake_parts)

add_library(spraybake SHARED $<TARGET_OBJECTS:spraybake_parts> $<TARGET_OBJECTS:spraybake_core_objects>)
target_link_libraries(spraybake PRIVATE spraybake_parts)
# C++ templates would be exported whatever their visibility.
target_link_options(spraybake PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
set_target_properties(spraybake PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${SPRAYBAKE_SOVERSION})
spraybake_publish(spraybake spraybake PUBLIC)
if(WIN32)
  target_link_options(spraybake PRIVATE LINKER:--export-all-symbols)
endif()

# The library runs assimp in this program, and looks for it in its own folder.
add_executable(spraybake-import import/program_main.c)
target_link_libraries(spraybake-import PRIVATE spraybake_parts)
set_target_properties(spraybake-import PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:spraybake>)
spraybake_strict(spraybake-import)
add_dependencies(spraybake spraybake-import)
