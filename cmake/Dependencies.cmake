# The libraries that the core links, gathered in one interface target.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CORE_LIBRARIES REQUIRED IMPORTED_TARGET yaml-0.1 yajl sqlite3 zlib libutf8proc)

add_library(waveprof_dependencies INTERFACE)
target_link_libraries(waveprof_dependencies INTERFACE
                      PkgConfig::CORE_LIBRARIES Threads::Threads m ${CMAKE_DL_LIBS})
