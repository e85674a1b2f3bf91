vlasta_test(runtime SOURCES machine_test.cpp runtime_test.cpp tiled_array_test.cpp
  LIBRARIES vlasta_runtime)
