add_executable(vlasta check.cpp command_line.cpp info.cpp load_case.cpp main.cpp run.cpp tune.cpp)
target_compile_definitions(vlasta PRIVATE VLASTA_VERSION="${PROJECT_VERSION}")
target_link_libraries(vlasta
  PRIVATE vlasta_run vlasta_models vlasta_pca vlasta_plot vlasta_trace vlasta_tune CLI11::CLI11)
# Optimising the parser takes longer than all the parsing it will ever do.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
