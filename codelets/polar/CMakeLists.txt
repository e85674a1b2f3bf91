target_sources(vlasta_codelets PRIVATE advection.cpp cpu/gather.cpp cpu/lines.cpp cpu/stages.cpp plan.cpp)
if(VLASTA_CUDA)
  target_sources(vlasta_codelets PRIVATE cuda/gather.cu cuda/splines.cu)
endif()
