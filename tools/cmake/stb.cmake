# The stb libraries, compiled from the system's headers. Only Debian and its kin ship them ready compiled.
find_path(STB_INCLUDE stb_image.h PATH_SUFFIXES stb DOC "The folder of the stb headers" REQUIRED)

# One object for each header, so that a program links only those that it uses.
foreach(name image image_write truetype)
  string(TOUPPER ${name} upper)
  set(source ${PROJECT_BINARY_DIR}/stb/stb_${name}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT "#define STB_${upper}_IMPLEMENTATION\n#include <stb_${name}.h>\n")
  list(APPEND stb_sources ${source})
endforeach()
add_library(spraybake_stb STATIC EXCLUDE_FROM_ALL ${stb_sources})
target_include_directories(spraybake_stb SYSTEM PUBLIC ${STB_INCLUDE})
target_compile_options(spraybake_stb PRIVATE $<$<BOOL:${SPRAYBAKE_SANITIZE}>:-fno-sanitize=all>)
target_link_libraries(spraybake_stb PUBLIC m)
