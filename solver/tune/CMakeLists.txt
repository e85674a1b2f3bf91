add_library(vlasta_tune
  moves.cpp report.cpp samples.cpp search.cpp settings.cpp simulation_bench.cpp tune_case.cpp)
target_link_libraries(vlasta_tune PUBLIC vlasta_config PRIVATE vlasta_run vlasta_models)
