target_sources(vlasta_codelets PRIVATE real_space.cpp stage.cpp)
if(VLASTA_CUDA)
  target_sources(vlasta_codelets PRIVATE stage.cu)
endif()
