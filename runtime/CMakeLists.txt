add_library(vlasta_runtime
  bus_figures.cpp core_watch.cpp gpu_sharing.cpp
  access.cpp buffer.cpp dry_run.cpp host_transport.cpp machine.cpp phases.cpp policies.cpp runtime.cpp
  shared_pages.cpp task_buffers.cpp timing.cpp trace_recorder.cpp workers.cpp world.cpp)
target_include_directories(vlasta_runtime PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_definitions(vlasta_runtime PUBLIC VLASTA_CUDA=$<BOOL:${VLASTA_CUDA}>)
target_compile_features(vlasta_runtime PUBLIC cxx_std_20)
target_link_libraries(vlasta_runtime
  PUBLIC MPI::MPI_CXX fmt::fmt
  PRIVATE PkgConfig::StarPU PkgConfig::hwloc $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(VLASTA_CUDA)
  target_sources(vlasta_runtime PRIVATE gpu_timing.cpp gpu_transport.cpp run_ahead.cpp)
  target_link_libraries(vlasta_runtime PUBLIC CUDA::cudart)
endif()
vlasta_join_sources(vlasta_runtime)
target_compile_options(vlasta_runtime PRIVATE -O2)
