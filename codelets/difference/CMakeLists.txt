target_sources(vlasta_codelets PRIVATE morinishi.cpp stepper.cpp)
if(VLASTA_CUDA)
  target_sources(vlasta_codelets PRIVATE morinishi.cu)
endif()
