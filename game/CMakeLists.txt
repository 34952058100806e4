pkg_check_modules(GAME_LIBS REQUIRED IMPORTED_TARGET sdl2 SDL2_mixer ode libcjson)
# Where Debian, Fedora, Alpine, Arch and openSUSE keep the fonts.
set(font_folders truetype/dejavu dejavu-sans-fonts dejavu TTF truetype)
list(TRANSFORM font_folders PREPEND share/fonts/)
find_path(GAME_FONTS DejaVuSans-Bold.ttf NO_DEFAULT_PATH
  PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES ${font_folders}
  DOC "The folder of the DejaVu fonts" REQUIRED)

# All of the game but main, which its tests link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
list(FILTER sources EXCLUDE REGEX "_(posix|windows)[.]c$")
list(APPEND sources input/pen_${SPRAYBAKE_SYSTEM}.c)
add_library(game_parts STATIC ${sources} ${PROJECT_SOURCE_DIR}/engine/gpu/program.c)
target_include_directories(game_parts PUBLIC . ${PROJECT_SOURCE_DIR}/engine)
target_include_directories(game_parts SYSTEM PUBLIC ${CGLM_INCLUDE})
# On Windows the fonts are among the assets.
target_compile_definitions(game_parts PRIVATE FONT_FOLDER="$<IF:$<BOOL:${WIN32}>,fonts,${GAME_FONTS}>")
target_link_libraries(game_parts PUBLIC spraybake_net $<TARGET_NAME_IF_EXISTS:spraybake_common> spraybake
  spraybake_glad spraybake_shaders spraybake_stb PkgConfig::GAME_LIBS m)
if(NOT WIN32)
  pkg_check_modules(PEN_LIBS REQUIRED IMPORTED_TARGET x11 xi)
  target_link_libraries(game_parts PUBLIC PkgConfig::PEN_LIBS)
endif()
spraybake_strict(game_parts)

add_executable(spraybake_game main.c)
set_target_properties(spraybake_game PROPERTIES OUTPUT_NAME spraybake)
target_link_libraries(spraybake_game PRIVATE game_parts)
spraybake_strict(spraybake_game)
add_dependencies(game_parts spraybake-cli) # which makes the videos
