vlasta_test(runtime SOURCES machine_test.cpp runtime_test.cpp
  LIBRARIES vlasta_runtime)
