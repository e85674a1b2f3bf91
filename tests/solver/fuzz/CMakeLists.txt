vlasta_test(fuzz SOURCES config_fuzz_test.cpp LIBRARIES vlasta_solver)
target_compile_definitions(test_fuzz PRIVATE CONFIGS_FOLDER="${PROJECT_SOURCE_DIR}/configs")
