vlasta_test(magnetised
  SOURCES bracket_test.cpp difference_test.cpp polar_field_test.cpp slab_test.cpp
  LIBRARIES vlasta_codelets)
