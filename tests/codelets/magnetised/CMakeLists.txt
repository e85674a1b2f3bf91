vlasta_test(magnetised
  SOURCES bracket_test.cpp difference_test.cpp orbit_test.cpp polar_field_test.cpp
  real_space_test.cpp
  LIBRARIES vlasta_codelets)
