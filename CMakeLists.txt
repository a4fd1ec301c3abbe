cmake_minimum_required(VERSION 3.18)
project(scanscope VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Inspects, verifies, times and tunes GPU scan and its relatives")

option(SCANSCOPE_STATIC_LIBS "Link libcsv and jansson statically, so that a copied binary runs on a new machine" ON)
option(SCANSCOPE_WERROR "Treat warnings as errors" OFF)
option(SCANSCOPE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SCANSCOPE_FUZZ "Build only the fuzzer, with clang and those sanitizers" OFF)
option(SCANSCOPE_TESTS "Build the tests" ON)
set(SCANSCOPE_CUDA_ROOT "" CACHE PATH "A folder whose include/ holds cuda.h, nvrtc.h and the CUPTI headers")

if(SCANSCOPE_FUZZ)
  set(SCANSCOPE_SANITIZE ON)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(NOT SCANSCOPE_SANITIZE) # the reference's loops over billions of items call small functions in other files
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # the shared library is linked from the same objects as the application
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # or making a package would build the tests too
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Only CUDA's headers are needed to build. Its libraries are opened at run time.
set(cuda_roots ${SCANSCOPE_CUDA_ROOT} $ENV{CUDA_HOME} /usr/local/cuda /opt/cuda)
find_path(CUDA_INCLUDE nvrtc.h HINTS ${cuda_roots} PATH_SUFFIXES include REQUIRED)
find_path(CUPTI_INCLUDE cupti_activity.h HINTS ${cuda_roots} PATH_SUFFIXES include extras/CUPTI/include REQUIRED)
get_filename_component(cuda_root "${CUDA_INCLUDE}" DIRECTORY)

if(SCANSCOPE_STATIC_LIBS)
  find_library(CSV_LIBRARY NAMES libcsv.a csv REQUIRED)
  find_library(JANSSON_LIBRARY NAMES libjansson.a jansson REQUIRED)
else()
  find_library(CSV_LIBRARY csv REQUIRED)
  find_library(JANSSON_LIBRARY jansson REQUIRED)
endif()
set(CURSES_NEED_NCURSES ON)
set(CURSES_NEED_WIDE ON)
find_package(Curses REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_compile_definitions(_GNU_SOURCE SCANSCOPE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wcast-qual -Wdouble-promotion -Wformat=2 -Wundef -Wvla -Wno-missing-field-initializers)
add_compile_options(-ffp-contract=off) # so that a seed gives the same data where the compiler would fuse, as on Arm
if(SCANSCOPE_WERROR)
  add_compile_options(-Werror)
endif()
include_directories(${PROJECT_SOURCE_DIR})

function(embed symbol folder)
  cmake_parse_arguments(PARSE_ARGV 2 given PACKED "" "")
  list(TRANSFORM given_UNPARSED_ARGUMENTS PREPEND "${PROJECT_SOURCE_DIR}/${folder}/" OUTPUT_VARIABLE paths)
  list(JOIN given_UNPARSED_ARGUMENTS "," names)
  add_custom_command(
    OUTPUT ${symbol}.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/${folder} -DNAMES=${names} -DSYMBOL=${symbol}
            -DPACKED=${given_PACKED} -DOUTPUT=${symbol}.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${paths} cmake/embed.cmake
    VERBATIM)
endfunction()

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/kernels kernels/*.h kernels/*.cu)
embed(KERNEL_FILES kernels ${kernel_files})
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/engine engine/*.in)
embed(TEMPLATE_FILES engine ${templates})
embed(PROFILE_FILES profiles measured.csv cub.csv generic.csv) # in the order of the default layers
embed(BASELINE_FILES profiles/results h100-signoff/devices.csv h200-signoff/devices.csv)
embed(RECORDED_FILES profiles/results PACKED h100-compare.csv h100-family.csv h100-sweep.csv h100-verify.csv
      h100-why.csv)

file(GLOB util_sources CONFIGURE_DEPENDS util/*.c)
file(GLOB_RECURSE tuning_sources CONFIGURE_DEPENDS tuning/*.c)
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS engine/*.c)
file(GLOB_RECURSE tui_sources CONFIGURE_DEPENDS tui/*.c)

if(SCANSCOPE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  # These run on fibers' stacks, whose frames never return. AddressSanitizer would take reuse of one for an overflow.
  set(fiber_sources ${engine_sources})
  list(FILTER fiber_sources INCLUDE REGEX "/engine/emu/(accesses|atomics|copies|fiber|machine|sync)[.]c$")
  set_source_files_properties(${fiber_sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)
endif()

add_library(util STATIC ${util_sources})
target_link_libraries(util PUBLIC ${CSV_LIBRARY} m rt Threads::Threads ${CMAKE_DL_LIBS})

add_library(tuning STATIC ${tuning_sources} PROFILE_FILES.c)
target_link_libraries(tuning PUBLIC util)

list(FILTER engine_sources EXCLUDE REGEX "/engine/api/")
add_library(engine STATIC ${engine_sources} BASELINE_FILES.c KERNEL_FILES.c RECORDED_FILES.c TEMPLATE_FILES.c)
target_include_directories(engine SYSTEM PUBLIC ${CUDA_INCLUDE} ${CUPTI_INCLUDE})
file(CONFIGURE OUTPUT for_cupti/string CONTENT "") # cupti_profiler_host.h includes C++'s <string>, and uses none of it
target_include_directories(engine SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/for_cupti)
target_compile_definitions(engine PRIVATE SCANSCOPE_CUDA_ROOT="${cuda_root}")
target_link_libraries(engine PUBLIC tuning ${JANSSON_LIBRARY} ZLIB::ZLIB)

if(SCANSCOPE_FUZZ)
  add_executable(fuzzer tests/fuzz/fuzzer.c tests/fuzz/targets.c)
  target_link_libraries(fuzzer PRIVATE engine -fsanitize=fuzzer)
  add_custom_target(products DEPENDS fuzzer)
  return()
endif()

list(FILTER tui_sources EXCLUDE REGEX "/main.c$")
add_library(tui STATIC ${tui_sources})
target_include_directories(tui SYSTEM PRIVATE ${CURSES_INCLUDE_DIRS})
list(FILTER CURSES_LIBRARIES EXCLUDE REGEX "libform")
target_link_libraries(tui PUBLIC engine ${CURSES_LIBRARIES})

add_executable(scanscope tui/main.c)
target_link_libraries(scanscope PRIVATE tui)

add_library(library SHARED engine/api/functions.c engine/api/problem.c)
add_library(scanscope::scanscope ALIAS library)
set_target_properties(library PROPERTIES OUTPUT_NAME scanscope EXPORT_NAME scanscope VERSION ${PROJECT_VERSION}
                                         SOVERSION 0 PUBLIC_HEADER ${PROJECT_SOURCE_DIR}/engine/api/scanscope.h)
target_include_directories(library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine/api>)
target_link_libraries(library PRIVATE engine)
target_link_options(library PRIVATE LINKER:--as-needed
                                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/engine/api/exports.map)

add_subdirectory(packaging)

if(SCANSCOPE_TESTS)
  add_subdirectory(examples)
  enable_testing()
  add_subdirectory(tests)
endif()
