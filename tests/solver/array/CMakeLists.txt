vlasta_test(array SOURCES array_test.cpp partition_test.cpp ../io/main.cpp LIBRARIES vlasta_solver)
vlasta_test_on_ranks(array 4)
