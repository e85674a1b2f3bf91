add_library(vlasta_pca
  analysis.cpp emphasis.cpp history.cpp pca.cpp rebuild.cpp rebuilt_arrays.cpp results.cpp
  state_product.cpp trial.cpp)
target_link_libraries(vlasta_pca PUBLIC vlasta_output PRIVATE vlasta_models vlasta_codelets)
