target_sources(vlasta_codelets PRIVATE cached.cpp padded.cpp waves.cpp)
if(VLASTA_CUDA)
  target_sources(vlasta_codelets PRIVATE kernel_cuda.cpp)
endif()
