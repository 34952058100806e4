# A host of the core library, linked both ways. For Windows this is a project of its own, built on an installed core.
if(NOT TARGET spraybake::core)
  cmake_minimum_required(VERSION 3.21)
  project(core_host C)
  find_package(spraybake 1 REQUIRED)
endif()

foreach(form shared static)
  add_executable(core_host_${form} host.c)
  target_link_libraries(core_host_${form} PRIVATE spraybake::core_${form} $<$<BOOL:${WIN32}>:-static>)
endforeach()
