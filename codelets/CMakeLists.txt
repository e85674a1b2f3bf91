add_library(vlasta_codelets
  common/simd.cpp
  fft/batch.cpp
  fft/general_poisson.cpp
  fft/poisson.cpp
  halo/exchange.cpp
  halo/mix.cpp
  halo/routes.cpp
  instances/for_each.cpp
  reduction/all_sum.cpp
  reduction/diagnostics.cpp
  reduction/fluid.cpp
  reduction/moments_cpu.cpp
  spline/band_matrix.cpp
  spline/clamped.cpp
  spline/factors.cpp
  spline/rounded_factors.cpp
  sweep/advection.cpp
  sweep/cpu/items.cpp
  sweep/cpu/lane_stencils.cpp
  sweep/cpu/line_block.cpp
  sweep/cpu/item_drift.cpp
  sweep/cpu/local_kick.cpp
  sweep/cpu/long_lines.cpp
  sweep/cpu/panels.cpp
  sweep/cpu/positive_lanes.cpp
  sweep/cpu/sweep.cpp
  sweep/general/block.cpp
  sweep/general/edges.cpp
  sweep/plan.cpp
  transpose/transpose.cpp)
add_subdirectory(difference)
add_subdirectory(polar)
add_subdirectory(polar_field)
add_subdirectory(bracket)
add_subdirectory(slab)
target_link_libraries(vlasta_codelets PUBLIC vlasta_runtime PRIVATE PkgConfig::FFTW PkgConfig::LAPACKE)
add_subdirectory(collision)
add_subdirectory(general)
# Vectors never cross a function boundary that survives inlining, so their ABI does not matter.
target_compile_options(vlasta_codelets PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=fast;-fno-math-errno;-Wno-psabi>")

if(VLASTA_CUDA)
  target_sources(vlasta_codelets PRIVATE
    common/replay.cpp
    fft/batch_cuda.cpp
    halo/mix.cu
    instances/for_each.cu
    instances/teams.cu
    reduction/diagnostics.cu
    reduction/fluid.cu
    reduction/moments.cu
    sweep/cuda/drift.cu
    sweep/cuda/kick.cu
    sweep/cuda/lines.cu
    sweep/cuda/long_rows.cu
    sweep/cuda/march.cu
    sweep/cuda/row_drift.cu
    sweep/cuda/rows.cu
    sweep/cuda/spline_drift.cu
    sweep/cuda/sweep.cu
    sweep/cuda/swept_strip.cpp
    sweep/general/edges.cu
    sweep/general/slabs.cu
    transpose/transpose.cu)
  target_link_libraries(vlasta_codelets PRIVATE CUDA::cufft)
endif()

add_subdirectory(pca)

# Vector kernels stay apart, since each inlines all that it can see.
set_target_properties(vlasta_codelets PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(
  bracket/kernel_cuda.cpp bracket/padded.cpp bracket/waves.cpp collision/tables.cpp common/replay.cpp
  difference/stepper.cpp fft/batch.cpp fft/batch_cuda.cpp fft/general_poisson.cpp fft/poisson.cpp
  general/closures.cpp general/knots.cpp general/plan.cpp general/tables.cpp halo/exchange.cpp
  halo/routes.cpp pca/blas.cpp pca/blas_cuda.cpp pca/emphasis.cpp pca/factorise.cpp pca/side.cpp
  pca/subspace.cpp polar/advection.cpp polar/plan.cpp polar_field/field.cpp polar_field/kernel.cpp
  polar_field/radial_system.cpp polar_field/tables.cpp reduction/all_sum.cpp reduction/diagnostics.cpp
  slab/real_space.cpp spline/band_matrix.cpp spline/clamped.cpp spline/factors.cpp
  spline/rounded_factors.cpp sweep/advection.cpp sweep/cuda/swept_strip.cpp sweep/plan.cpp
  PROPERTIES UNITY_GROUP plans)
