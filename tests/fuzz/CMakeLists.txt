# Each NAME.c here defines LLVMFuzzerTestOneInput, and corpus/NAME holds its seeds and every input
# that once broke it. With WAVEPROF_FUZZ, fuzz_NAME is a libFuzzer program (see ./dev fuzz);
# otherwise it is a test that replays the corpus.
file(GLOB fuzz_targets CONFIGURE_DEPENDS *.c)
if(fuzz_targets AND NOT WAVEPROF_FUZZ)
  add_library(fuzz_replay OBJECT replay/main.c)
  target_link_libraries(fuzz_replay PUBLIC waveprof_core)
endif()

foreach(source IN LISTS fuzz_targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_compile_options(fuzz_${name} PRIVATE -Wno-missing-prototypes)
  target_link_libraries(fuzz_${name} PRIVATE test_support)
  if(WAVEPROF_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
    set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 300)
  endif()
endforeach()
