vlasta_test(cartesian
  SOURCES collision_test.cpp irregular_test.cpp limiter_test.cpp pca_test.cpp source_test.cpp
          ../reference.cpp
  LIBRARIES vlasta_codelets)
