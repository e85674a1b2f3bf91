vlasta_test(config SOURCES config_test.cpp expression_test.cpp files_test.cpp
  LIBRARIES vlasta_solver)
target_compile_definitions(test_config PRIVATE CONFIGS_FOLDER="${PROJECT_SOURCE_DIR}/configs")
