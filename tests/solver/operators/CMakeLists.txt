vlasta_test(operators SOURCES advection_test.cpp ../io/main.cpp LIBRARIES vlasta_solver)
vlasta_test_on_ranks(operators 3)
