target_sources(vlasta_codelets PRIVATE tally.cpp)
if(VLASTA_CUDA)
  target_sources(vlasta_codelets PRIVATE tally.cu)
endif()
