vlasta_test(flux_tube SOURCES basis_test.cpp stage_test.cpp LIBRARIES vlasta_solver)
