pkg_check_modules(SPRAYBAKE_LIBS REQUIRED IMPORTED_TARGET assimp libcjson libdeflate libwebp libxml-2.0)
find_path(CGLM_INCLUDE cglm/struct.h REQUIRED)
find_path(MESHOPT_INCLUDE meshoptimizer.h REQUIRED)
find_library(MESHOPT_LIBRARY meshoptimizer REQUIRED)

# The engine's insides, which the unit tests link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(spraybake_parts STATIC ${sources})
target_include_directories(spraybake_parts PUBLIC . include)
target_include_directories(spraybake_parts SYSTEM PUBLIC ${CGLM_INCLUDE} ${MESHOPT_INCLUDE})
target_link_libraries(spraybake_parts PUBLIC spraybake_glad spraybake_shaders spraybake_stb
  PkgConfig::SPRAYBAKE_LIBS ${MESHOPT_LIBRARY} Threads::Threads m)
spraybake_strict(spraybake_parts)
# An export's loops over pixels gain from being vectorised.
set_source_files_properties(base/png.c export/canvas_strip.c export/image_files.c export/material_bake.c PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# So do the painter's over triangles and cells.
set_source_files_properties(paint/cone_cull.c paint/cone_clip.c paint/coarse_depth.c paint/footprint.c paint/cell_blocks.c scene/bend.c
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# stb_image's own code does not pass UBSan.
set_source_files_properties(scene/image.c PROPERTIES COMPILE_OPTIONS $<$<BOOL:${SPRAYBAKE_SANITIZE}>:-fno-sanitize=all>)

add_library(spraybake SHARED $<TARGET_OBJECTS:spraybake_parts>)
add_library(spraybake::spraybake ALIAS spraybake)
target_link_libraries(spraybake PRIVATE spraybake_parts)
target_include_directories(spraybake PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(spraybake PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
