# The libraries that the core links, gathered in one interface target.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CORE_LIBRARIES REQUIRED IMPORTED_TARGET yaml-0.1 yajl sqlite3 zlib libutf8proc)

add_library(waveprof_dependencies INTERFACE)
target_link_libraries(waveprof_dependencies INTERFACE
                      PkgConfig::CORE_LIBRARIES Threads::Threads m ${CMAKE_DL_LIBS})

# The demangler. HIP kernels are named by clang, and only its own runtime reads all of its names;
# gcc's has the same entry point. The archive is preferred, so that the program needs no LLVM.
file(GLOB llvm_folders /usr/lib/llvm-*/lib)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_library(DEMANGLER_LIBRARY NAMES libc++abi.a HINTS ${llvm_folders})
if(DEMANGLER_LIBRARY)
  target_link_libraries(waveprof_dependencies INTERFACE ${DEMANGLER_LIBRARY})
else()
  target_link_libraries(waveprof_dependencies INTERFACE -l:libstdc++.so.6)
endif()
