cmake_minimum_required(VERSION 3.18)
project(scanscope_example LANGUAGES C)

if(NOT TARGET scanscope::scanscope)
  find_package(scanscope REQUIRED)
endif()

# The library needs neither of these. The example does, for its own memory and graph.
set(cuda_roots ${SCANSCOPE_CUDA_ROOT} $ENV{CUDA_HOME} /usr/local/cuda /opt/cuda)
find_path(CUDART_INCLUDE cuda_runtime_api.h HINTS ${cuda_roots} PATH_SUFFIXES include REQUIRED)
find_library(CUDART_LIBRARY NAMES cudart libcudart.so.13 libcudart.so.12 HINTS ${cuda_roots} PATH_SUFFIXES lib64 lib REQUIRED)

add_executable(segments segments.c)
target_include_directories(segments SYSTEM PRIVATE ${CUDART_INCLUDE})
target_link_libraries(segments PRIVATE scanscope::scanscope ${CUDART_LIBRARY})
