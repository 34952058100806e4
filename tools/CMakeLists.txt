pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)

add_library(spraybake_headless STATIC headless/headless.c)
target_include_directories(spraybake_headless PUBLIC .)
target_link_libraries(spraybake_headless PUBLIC spraybake_glad PkgConfig::EGL ${CMAKE_DL_LIBS})
target_include_directories(spraybake_headless PUBLIC ${PROJECT_SOURCE_DIR}/engine/include)
spraybake_strict(spraybake_headless)
