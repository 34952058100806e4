# What is installed. Every path in the result is relative, so the tree works wherever it is moved.
include(CMakePackageConfigHelpers)

install(TARGETS spraybake EXPORT spraybake)
install(DIRECTORY engine/include/spraybake TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spraybake)
install(EXPORT spraybake NAMESPACE spraybake:: FILE spraybake-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(spraybake-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/spraybake-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH includes_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tools/cmake/spraybake.pc.in spraybake.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spraybake.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/spraybake)
install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright)

if(SPRAYBAKE_PROGRAMS)
  file(RELATIVE_PATH library_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(spraybake_game spraybake-cli PROPERTIES INSTALL_RPATH $ORIGIN/${library_from_programs})
  install(TARGETS spraybake_game spraybake-cli)
  install(DIRECTORY assets/ DESTINATION ${CMAKE_INSTALL_DATADIR}/spraybake)
  install(FILES assets/spraybake.png DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/256x256/apps)
  install(FILES tools/cmake/spraybake.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
  install(FILES docs/man/spraybake.1 docs/man/spraybake-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(DIRECTORY docs/ DESTINATION ${doc_folder} PATTERN man EXCLUDE)
endif()
