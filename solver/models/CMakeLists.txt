add_library(vlasta_models
  costs.cpp distribution.cpp distribution_files.cpp grids.cpp initial_state.cpp measurement.cpp
  run_plan.cpp simulation.cpp step_log.cpp tilings.cpp vlasov_poisson.cpp vlasov_poisson_files.cpp)
target_link_libraries(vlasta_models PUBLIC vlasta_config PRIVATE vlasta_codelets)
target_compile_options(vlasta_models PRIVATE -O1)
