vlasta_test(config SOURCES expression_test.cpp LIBRARIES vlasta_config)
target_compile_definitions(test_config PRIVATE CONFIGS_FOLDER="${PROJECT_SOURCE_DIR}/configs")
