vlasta_test(trace SOURCES advice_test.cpp analysis_test.cpp files_test.cpp LIBRARIES vlasta_solver)
