set(starpu_modules starpumpi-1.4>=1.4.8 starpu-1.4>=1.4.8)
pkg_check_modules(StarPU QUIET IMPORTED_TARGET ${starpu_modules})
# pip has no step before CMake in which to build it.
if(SKBUILD AND NOT StarPU_FOUND)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-starpu.sh
    OUTPUT_VARIABLE starpu_prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(ENV{PKG_CONFIG_PATH} "${starpu_prefix}/lib/pkgconfig:$ENV{PKG_CONFIG_PATH}")
endif()
pkg_check_modules(StarPU REQUIRED IMPORTED_TARGET ${starpu_modules})
