add_library(vlasta_models
  costs.cpp
  distribution.cpp
  general_axes.cpp
  grids.cpp
  host_fill.cpp
  ledger.cpp
  model_kind.cpp
  pca_plan.cpp
  run_plan.cpp
  simulation.cpp
  slices.cpp
  state.cpp
  state_files.cpp
  step_log.cpp
  task_model.cpp
  tilings.cpp
)
add_subdirectory(polar)
add_subdirectory(slab)
add_subdirectory(vlasov_poisson)
target_link_libraries(vlasta_models PUBLIC vlasta_config PRIVATE vlasta_codelets vlasta_output)
target_compile_options(vlasta_models PRIVATE -O1)
