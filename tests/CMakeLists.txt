pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# GCC 14 refuses these, so older compilers must too.
add_compile_options(-Werror=incompatible-pointer-types -Werror=implicit-function-declaration -Werror=int-conversion)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC spraybake_net spraybake_common spraybake_parts PkgConfig::CMOCKA)
# These programs hold the library's code, so it looks for its import program beside them.
add_dependencies(test_support spraybake-import)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/engine/spraybake-import ${CMAKE_CURRENT_BINARY_DIR}/spraybake-import SYMBOLIC)

# Each test_*.c is a cmocka program. Those under game/ link the game's parts too. Those labelled "gl" are
# worth running again on a second driver.
file(GLOB_RECURSE programs RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE $<$<BOOL:$<FILTER:${source},INCLUDE,^game/>>:game_parts> test_support)
  add_test(NAME ${name} COMMAND ${name})
  if(NOT source MATCHES "^(base|import|unwrap|recording)/|physics|sound|test_context|net_(guards|faults)")
    set_tests_properties(${name} PROPERTIES LABELS gl)
  endif()
endforeach()
add_dependencies(test_session spraybake-cli)
add_dependencies(test_export_kills spraybake-cli)
add_dependencies(test_net_join spraybake-cli)
add_dependencies(test_net_paint spraybake-cli)
# See support/faults.h.
target_link_options(test_allocation_failures PRIVATE LINKER:--wrap=program_build,--wrap=platform_child_start)
target_link_options(test_context PRIVATE LINKER:--wrap=dlsym)
target_link_options(test_properties PRIVATE LINKER:--wrap=program_build)
target_link_options(test_together PRIVATE LINKER:--wrap=program_build)
target_link_options(test_import_process PRIVATE LINKER:--wrap=platform_child_start)

add_subdirectory(fuzz)

# Each test_*.sh gets the build folder as its argument, and starts in the project's root.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS test_*.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND bash ${script} ${PROJECT_BINARY_DIR} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  if(script MATCHES "/package/[^/]*$")
    set_tests_properties(${name} PROPERTIES LABELS package)
  endif()
endforeach()

add_subdirectory(core)
# Under the sanitizers each of these takes over ten seconds, so CI leaves them to sanitize-all and threads-all.
set(long allocation_failures budget clips company_kills effects export_kills export_shared gallery game_kills gl_limits
    hand_style history import_real photo_mode physics_alley physics_yard play_together play_yard properties saving
    stored_yard stored_yard_layout streaming studio_tools together tools unwrap_generate
    cli_bench cli_outside cli_share cli_video net_guards net_paint render_finish render_lamps render_light render_materials
    window_autosave window_own_scene window_paint window_photo window_studio window_together window_unsaved window_writer)
list(TRANSFORM long PREPEND test_)
set_property(TEST ${long} APPEND PROPERTY LABELS long)

# These take as long as all the others together, so they have a stage of their own.
set(slow allocation_failures fetch_content gl_limits net_guards net_paint packages play_together play_yard studio_tools
    window_photo window_together window_writer)
list(TRANSFORM slow PREPEND test_)
set_property(TEST ${slow} APPEND PROPERTY LABELS slow)

# The slowest start first, so that no core waits at the end.
set_property(TEST test_window_photo test_fetch_content test_net_paint test_play_yard test_play_together test_window_paint
                  test_properties test_window_own_scene test_window_studio test_window_autosave PROPERTY COST 100)
# The game makes a video at a low priority, which other tests would starve.
set_property(TEST test_window_photo PROPERTY PROCESSORS 2)

# In these the library or the game starts threads, so the threads stage runs them under ThreadSanitizer.
set(threaded test_prepare test_export test_export_faults test_export_maps test_export_model test_export_shared
             test_render_materials test_session test_sound test_desktop test_play_together)
set_property(TEST ${threaded} APPEND PROPERTY LABELS threads)
add_custom_target(threaded_tests DEPENDS ${threaded})

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples examples)
spraybake_strict(smallest)
spraybake_strict(spinning)
spraybake_strict(turf)

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${CMAKE_CURRENT_BINARY_DIR}/spraybake-assets SYMBOLIC)
# The game runs the tool from its own folder.
file(CREATE_LINK ${PROJECT_BINARY_DIR}/spraybake-cli ${CMAKE_CURRENT_BINARY_DIR}/spraybake-cli SYMBOLIC)
