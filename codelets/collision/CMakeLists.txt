target_sources(vlasta_codelets PRIVATE collide.cpp tables.cpp)
if(VLASTA_CUDA)
  target_sources(vlasta_codelets PRIVATE collide.cu)
endif()
