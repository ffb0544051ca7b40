# What `cmake --install` puts under a prefix, as the component `program`, and the Debian package.
# No file holds the prefix, so an installed tree can be moved.
include(GNUInstallDirs)
set(share ${CMAKE_INSTALL_DATADIR})

add_custom_command(OUTPUT waveprof.1 COMMAND waveprof manual -o waveprof.1 DEPENDS waveprof)
add_custom_target(manual ALL DEPENDS waveprof.1)

set(module_folder ${share}/waveprof/modulefiles/waveprof)
file(RELATIVE_PATH module_to_prefix /${module_folder} /)
configure_file(packaging/modulefile.in modulefile @ONLY)

# In a folder of its own, so that it takes the place of AMD's tool only for those who ask.
set(alias_folder ${CMAKE_INSTALL_LIBEXECDIR}/waveprof)
file(RELATIVE_PATH alias_target /${alias_folder} /${CMAKE_INSTALL_BINDIR}/waveprof)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/alias)
file(CREATE_LINK ${alias_target} ${PROJECT_BINARY_DIR}/alias/rocprof-compute SYMBOLIC)

# Libraries outside the system's folders, such as conda's, are still found once it is installed.
set_target_properties(waveprof PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS waveprof)
install(DIRECTORY ${PROJECT_BINARY_DIR}/alias/ DESTINATION ${alias_folder})
install(FILES ${PROJECT_BINARY_DIR}/waveprof.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/modulefile DESTINATION ${module_folder} RENAME ${PROJECT_VERSION})
install(FILES packaging/completion/waveprof.bash DESTINATION ${share}/bash-completion/completions
        RENAME waveprof)
install(FILES packaging/completion/waveprof.zsh DESTINATION ${share}/zsh/site-functions
        RENAME _waveprof)
install(FILES packaging/completion/waveprof.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES packaging/grafana-dashboard.json packaging/waveprof-monitor.service
        DESTINATION ${share}/waveprof)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The waveprof authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "It collects hardware counters through ROCm's rocprofv3, and reads the
profiles of rocprofiler-compute. Analysis needs neither a GPU nor ROCm.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian.cmake)
include(CPack)

set(WAVEPROF_SYSROOT "" CACHE PATH "A sysroot of glibc 2.28, for the target `portable`")
# Not in the default build, but always a target, so that it is checked like the other sources.
add_library(old_glibc OBJECT EXCLUDE_FROM_ALL packaging/old_glibc.c)
if(WAVEPROF_SYSROOT)
  include(cmake/Portable.cmake)
endif()
