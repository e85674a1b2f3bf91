# A source needs CUDA if it is a .cu file, or has "cuda" in its path.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
if(NOT VLASTA_CUDA)
  list(FILTER sources EXCLUDE REGEX "\\.cu$|cuda|common/replay")
endif()
add_library(vlasta_codelets ${sources})
target_link_libraries(vlasta_codelets
  PUBLIC vlasta_runtime PRIVATE PkgConfig::FFTW PkgConfig::LAPACKE PkgConfig::BLAS ${CMAKE_DL_LIBS})
# Vectors never cross a function boundary that survives inlining, so their ABI does not matter.
target_compile_options(vlasta_codelets PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=fast;-fno-math-errno;-Wno-psabi>")
# With traps, GCC keeps the weights' loop scalar.
set_source_files_properties(polar/cpu/gather.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

set(instances ${sources})
list(FILTER instances INCLUDE REGEX "/instances\\.cpp$")
# Vector kernels stay apart, since each inlines all that it can see. The rest is compiled as one.
set(plans ${sources})
list(FILTER plans EXCLUDE REGEX "\\.cu$|/cpu/|/(instances|simd|cached|collide|morinishi|mix|panel)\\.")
list(FILTER plans EXCLUDE REGEX "/(moments_cpu|velocity_moments|stage|block|edges|transpose)\\.")
set_target_properties(vlasta_codelets PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${plans} PROPERTIES UNITY_GROUP plans)
set_source_files_properties(${instances} PROPERTIES UNITY_GROUP instances)

if(VLASTA_CUDA)
  list(TRANSFORM instances REPLACE ".+" "#include \"codelets/\\0\"\n")
  string(JOIN "" includes ${instances})
  file(CONFIGURE OUTPUT instances.cu CONTENT "${includes}")
  target_sources(vlasta_codelets PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/instances.cu)
  target_link_libraries(vlasta_codelets PRIVATE CUDA::cufft CUDA::cublas)
endif()
