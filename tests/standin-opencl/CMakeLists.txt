# Built as lib/libOpenCL.so.1 in a folder of its own. It is compiled against Khronos's headers, so
# it checks the product's own declarations.
find_path(OPENCL_HEADERS CL/cl_ext.h)
if(OPENCL_HEADERS)
  add_library(standin_opencl SHARED api.c gpu.c)
  target_include_directories(standin_opencl SYSTEM PRIVATE ${OPENCL_HEADERS})
  set_target_properties(standin_opencl PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1
                        C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standin-opencl/lib)
endif()
