# waveprof_embed(TARGET SYMBOL FILE...) builds files into TARGET as the wp_embedded array SYMBOL
# (src/base/embedded.h). Paths are relative to the project's root. The assembler reads the files,
# which is far quicker than compiling them as array literals.
function(waveprof_embed target symbol)
  set(source "#include \"base/embedded.h\"\n")
  set(entries "")
  set(paths "")
  set(number 0)
  foreach(file IN LISTS ARGN)
    set(label ${symbol}_${number})
    set(path ${PROJECT_SOURCE_DIR}/${file})
    # The digest makes this source change with the file, which compiler caches rely on.
    file(MD5 ${path} digest)
    string(APPEND source "__asm__(\".pushsection .rodata\\n${label}: /* ${digest} */ "
           ".incbin \\\"${path}\\\"\\n${label}_end: .byte 0\\n.popsection\");\n"
           "extern const char ${label}[] __attribute__((visibility(\"hidden\"))), "
           "${label}_end[] __attribute__((visibility(\"hidden\")));\n")
    string(APPEND entries "    { \"${file}\", ${label}, ${label}_end },\n")
    list(APPEND paths ${path})
    math(EXPR number "${number} + 1")
  endforeach()
  string(APPEND source "const wp_embedded ${symbol}[] = {\n${entries}    { 0, 0, 0 }\n};\n")
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${symbol}.c)
  file(GENERATE OUTPUT ${output} CONTENT "${source}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  target_sources(${target} PRIVATE ${output})
endfunction()
