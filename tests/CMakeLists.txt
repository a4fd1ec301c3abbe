find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_library(SHARED_JANSSON jansson REQUIRED)

# It holds the whole application, so that the link-time optimiser runs once and not for each test. It and the
# tests take the shared jansson, since Debian's archive cannot go into a shared library.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support SHARED ${support_sources})
target_link_options(test_support PRIVATE LINKER:--whole-archive $<TARGET_FILE:tui> $<TARGET_FILE:engine>
                    $<TARGET_FILE:tuning> $<TARGET_FILE:util> LINKER:--no-whole-archive PUBLIC LINKER:--no-as-needed)
target_link_libraries(test_support PUBLIC ${SHARED_JANSSON} tui ${CMOCKA_LIBRARY})
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")

# Each file is one test program, labelled with its folder. One that exits with 77 has reported itself skipped.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  get_filename_component(label ${source} DIRECTORY)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} scanscope)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

# For `./build.sh quick`: each takes a few seconds at most.
foreach(name IN ITEMS arrays calls commands counters cub_limits cub_search diff fuzz_seeds input languages layout parsers
                      predicates reference renew results retune review tables timing walks)
  set_property(TEST test_${name} APPEND PROPERTY LABELS quick)
endforeach()

# Left to CI, so that a first `./build.sh test` takes under 8 minutes on two cores.
foreach(name IN ITEMS blame cub_tuner forms manual show signoff_folders surroundings trees)
  set_property(TEST test_${name} APPEND PROPERTY LABELS long)
endforeach()

set_tests_properties(test_emulated test_compiled PROPERTIES COST 100 TIMEOUT 900) # the longest start first
set_tests_properties(test_screen test_random_keys test_planted test_released PROPERTIES COST 50)
target_sources(test_fences PRIVATE mutation/mutants.c)
target_sources(test_fuzz_seeds PRIVATE fuzz/targets.c)

add_library(fake_driver SHARED library/fake_driver.c)
target_include_directories(fake_driver SYSTEM PRIVATE ${CUDA_INCLUDE})
target_link_libraries(test_calls PRIVATE library fake_driver)
target_link_libraries(test_beside_runtime PRIVATE library ${CUDART_LIBRARY})
add_dependencies(test_calls segments)
add_dependencies(test_machines fake_driver)
add_dependencies(test_beside_runtime segments)
set_tests_properties(test_gpu test_gpu_tuner test_files test_parts test_programs test_beside_runtime PROPERTIES RESOURCE_LOCK gpu)

add_library(stuck SHARED support/stuck/stuck.c)
target_include_directories(stuck SYSTEM PRIVATE ${CUDA_INCLUDE} ${CUPTI_INCLUDE})
add_dependencies(test_compilers stuck)

file(GLOB sim_sources CONFIGURE_DEPENDS support/sim/*.c)
add_library(sim_gpu SHARED ${sim_sources})
target_include_directories(sim_gpu SYSTEM PRIVATE ${CUDA_INCLUDE} ${CUPTI_INCLUDE} ${PROJECT_BINARY_DIR}/for_cupti)
target_link_libraries(sim_gpu PRIVATE tuning m)
add_dependencies(test_support sim_gpu)

foreach(release IN ITEMS 0.1.0 f60fa34)
  add_executable(client_${release} released/client.c)
  target_compile_definitions(client_${release} PRIVATE RELEASED_HEADER="tests/released/${release}/scanscope.h")
  target_link_libraries(client_${release} PRIVATE library fake_driver)
  add_dependencies(test_released client_${release})
endforeach()

add_executable(mutate mutation/mutate.c mutation/mutants.c mutation/reach.c)
target_link_libraries(mutate PRIVATE test_support)
add_dependencies(mutate scanscope)
add_dependencies(test_tables mutate)

add_executable(adapters toolkits/adapters.c)
target_link_libraries(adapters PRIVATE test_support)

add_executable(files toolkits/files.c)
target_link_libraries(files PRIVATE test_support)

add_executable(tiles toolkits/tiles.c)
target_link_libraries(tiles PRIVATE test_support)

add_executable(batches toolkits/batches.c)
target_link_libraries(batches PRIVATE engine)

add_library(nvml_abi OBJECT toolkits/nvml_abi.c)
add_library(under_qemu OBJECT portable/under_qemu.c)
