# What `cmake --install` and CPack deliver. Every path in it is relative, so an installation can be moved.
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(made ${CMAKE_CURRENT_BINARY_DIR})

add_executable(describe describe.c)
target_link_libraries(describe PRIVATE tui)
add_custom_command(OUTPUT scanscope.1 scanscope.bash COMMAND describe scanscope.1 scanscope.bash DEPENDS describe)
add_custom_target(products ALL DEPENDS scanscope library scanscope.1 scanscope.bash)

configure_file(scanscope.pc.in scanscope.pc @ONLY)
write_basic_package_version_file(${made}/scanscope-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS scanscope)
install(TARGETS library EXPORT scanscope-config INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT scanscope-config NAMESPACE scanscope:: DESTINATION lib/cmake/scanscope)
install(FILES ${made}/scanscope-config-version.cmake DESTINATION lib/cmake/scanscope)
install(FILES ${made}/scanscope.pc DESTINATION lib/pkgconfig)
install(FILES ${made}/scanscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/scanscope.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME scanscope)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

function(install_toolkit root destination)
  file(GLOB fetched ${root}/lib/libnvrtc.so.* ${root}/lib/libnvrtc-builtins.so.* ${root}/lib/libcupti.so.*
       ${root}/lib/libnvperf_host.so ${root}/lib/libnvperf_target.so)
  install(FILES ${fetched} DESTINATION ${destination}/lib)
endfunction()

# The NVRTC and CUPTI that build.sh fetched lie in the checkout, which an installation must outlive.
string(FIND "${cuda_root}" "${PROJECT_SOURCE_DIR}/" in_checkout)
if(in_checkout EQUAL 0)
  install_toolkit(${cuda_root} lib/scanscope)
endif()

string(TOLOWER scanscope-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
if(SCANSCOPE_PORTABLE_CUDA12) # by portable.sh
  install_toolkit(${SCANSCOPE_PORTABLE_CUDA12} lib/scanscope/cuda12)
  string(APPEND CPACK_PACKAGE_FILE_NAME -portable)
endif()
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The scanscope developers")
set(CPACK_PACKAGE_VENDOR scanscope)
set(CPACK_PACKAGE_DESCRIPTION "A terminal application and a C library. On a GPU they need the NVIDIA driver and NVRTC,\nand timing needs CUPTI; all three are opened at run time.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev") # for the emulator
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
