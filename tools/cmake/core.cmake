# The core library, shared and static, from engine/'s objects. Each form shows only the sb_ symbols.
add_library(spraybake_core_extras OBJECT scene/codecs_core.c)
target_link_libraries(spraybake_core_extras PRIVATE spraybake_core_objects)
spraybake_strict(spraybake_core_extras)
set(core_objects $<TARGET_OBJECTS:spraybake_core_objects> $<TARGET_OBJECTS:spraybake_core_extras>)

add_library(spraybake_core_shared SHARED $<TARGET_OBJECTS:spraybake_core_extras>)
target_link_libraries(spraybake_core_shared PRIVATE spraybake_core_objects)
set_target_properties(spraybake_core_shared PROPERTIES OUTPUT_NAME spraybake-core VERSION ${PROJECT_VERSION}
  SOVERSION ${SPRAYBAKE_SOVERSION})
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: sb_*; local: *; };\n")
if(WIN32)
  # With MinGW's own libraries inside it, the DLL needs only Windows.
  target_link_options(spraybake_core_shared PRIVATE -static
    LINKER:--export-all-symbols,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
elseif(NOT SPRAYBAKE_SANITIZE)
  target_link_options(spraybake_core_shared PRIVATE LINKER:--no-undefined)
endif()
spraybake_publish(spraybake_core_shared core_shared PUBLIC)

# The static library is one object whose other symbols are local, so that names such as mesh_free, and its GL loader,
# cannot clash with a host's.
set(joined ${CMAKE_CURRENT_BINARY_DIR}/spraybake-core${CMAKE_C_OUTPUT_EXTENSION})
add_custom_command(OUTPUT ${joined}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o ${joined} ${core_objects} $<TARGET_FILE:spraybake_glad>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=sb_* ${joined}
  DEPENDS spraybake_core_objects spraybake_core_extras spraybake_glad ${core_objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(spraybake_core_static STATIC ${joined})
set_target_properties(spraybake_core_static PROPERTIES OUTPUT_NAME spraybake-core LINKER_LANGUAGE C)
target_link_libraries(spraybake_core_static INTERFACE $<BUILD_INTERFACE:${DEFLATE_LIBRARY}>
  $<INSTALL_INTERFACE:${deflate_name}> ${system_libraries} pthread m)
spraybake_publish(spraybake_core_static core_static INTERFACE)

add_library(spraybake_core INTERFACE)
if(DEFINED BUILD_SHARED_LIBS AND NOT BUILD_SHARED_LIBS)
  target_link_libraries(spraybake_core INTERFACE spraybake_core_static)
else()
  target_link_libraries(spraybake_core INTERFACE spraybake_core_shared)
endif()
spraybake_publish(spraybake_core core INTERFACE)
list(JOIN system_libraries " -l" flags)
set(SPRAYBAKE_CORE_FLAGS "-l${deflate_name} -l${flags}" PARENT_SCOPE)
