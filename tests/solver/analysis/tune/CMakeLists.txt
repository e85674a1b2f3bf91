vlasta_test(tune SOURCES search_test.cpp LIBRARIES vlasta_solver)
