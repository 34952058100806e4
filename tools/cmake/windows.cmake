# What the programs need on Windows, in the build folder and when they are installed.
set(SPRAYBAKE_BUNDLE "" CACHE PATH "A folder whose bin/*.dll and licences/* go with the programs")

enable_language(RC)
add_library(spraybake_resources OBJECT tools/cmake/windows.rc)
target_include_directories(spraybake_resources PRIVATE tools/cmake)
foreach(program spraybake_game spraybake-cli spraybake-import)
  target_link_libraries(${program} PRIVATE spraybake_resources)
  # As much stack as Linux gives.
  target_link_options(${program} PRIVATE LINKER:--stack,8388608)
endforeach()
set_target_properties(spraybake_game PROPERTIES WIN32_EXECUTABLE ON)

# Windows lets few users make links, and has no DejaVu fonts.
set(fonts ${GAME_FONTS}/DejaVuSans.ttf ${GAME_FONTS}/DejaVuSans-Bold.ttf)
file(COPY assets/ DESTINATION ${PROJECT_BINARY_DIR}/spraybake-assets)
file(COPY ${fonts} DESTINATION ${PROJECT_BINARY_DIR}/spraybake-assets/fonts)
install(FILES ${fonts} DESTINATION ${CMAKE_INSTALL_DATADIR}/spraybake/fonts)

if(SPRAYBAKE_BUNDLE)
  file(GLOB libraries CONFIGURE_DEPENDS ${SPRAYBAKE_BUNDLE}/bin/*.dll)
  file(COPY ${libraries} DESTINATION ${PROJECT_BINARY_DIR})
  install(FILES ${libraries} TYPE BIN)
  install(DIRECTORY ${SPRAYBAKE_BUNDLE}/licences DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/spraybake)
endif()
