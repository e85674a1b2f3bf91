vlasta_test(codelets SOURCES kernels_test.cpp reference.cpp sweep_case.cpp sweep_test.cpp
  sweep_pieces_test.cpp
  LIBRARIES vlasta_solver)
target_compile_options(test_codelets PRIVATE -Wno-psabi)
vlasta_test(polar SOURCES polar_test.cpp LIBRARIES vlasta_codelets)
vlasta_test(poisson SOURCES poisson_test.cpp LIBRARIES vlasta_codelets)
add_subdirectory(cartesian)
add_subdirectory(magnetised)
