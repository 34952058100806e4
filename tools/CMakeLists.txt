# What the game and the command-line tool share.
file(GLOB sources CONFIGURE_DEPENDS common/*.c)
list(FILTER sources EXCLUDE REGEX "_(posix|windows)[.]c$")
list(APPEND sources common/system_${SPRAYBAKE_SYSTEM}.c common/process_${SPRAYBAKE_SYSTEM}.c)
add_library(spraybake_common STATIC ${sources})
target_include_directories(spraybake_common PUBLIC . ${PROJECT_SOURCE_DIR}/engine/include)
target_include_directories(spraybake_common SYSTEM PRIVATE ${CGLM_INCLUDE})
spraybake_strict(spraybake_common)
file(RELATIVE_PATH installed_assets ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/spraybake)
target_compile_definitions(spraybake_common PRIVATE ASSETS_IN_BUILD="spraybake-assets"
  ASSETS_INSTALLED="${installed_assets}")
if(NOT WIN32)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${PROJECT_BINARY_DIR}/spraybake-assets SYMBOLIC)
endif()

# Painting together: the protocol, its transport, the server and the client.
pkg_check_modules(NET_LIBS REQUIRED IMPORTED_TARGET libenet libsodium)
file(GLOB sources CONFIGURE_DEPENDS net/*.c)
list(FILTER sources EXCLUDE REGEX "_(posix|windows)[.]c$")
add_library(spraybake_net STATIC ${sources} net/machine_${SPRAYBAKE_SYSTEM}.c)
# A program links the library itself, in the form that it needs.
target_link_libraries(spraybake_net PUBLIC spraybake_common PkgConfig::NET_LIBS Threads::Threads m
  $<$<BOOL:${WIN32}>:iphlpapi>)
spraybake_strict(spraybake_net)

pkg_check_modules(CLI_LIBS REQUIRED IMPORTED_TARGET libcjson libwebp libwebpmux)
file(GLOB sources CONFIGURE_DEPENDS cli/*.c bench/*.c)
add_executable(spraybake-cli ${sources})
target_link_libraries(spraybake-cli PRIVATE spraybake_net spraybake_common spraybake spraybake_glad spraybake_stb
  PkgConfig::CLI_LIBS m)
target_include_directories(spraybake-cli SYSTEM PRIVATE ${CGLM_INCLUDE})
spraybake_strict(spraybake-cli)
