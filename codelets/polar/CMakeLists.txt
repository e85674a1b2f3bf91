target_sources(vlasta_codelets PRIVATE advection.cpp cpu/gather.cpp cpu/lines.cpp cpu/stages.cpp plan.cpp)
if(VLASTA_CUDA)
  target_sources(vlasta_codelets PRIVATE cuda/gather.cu cuda/splines.cu)
endif()
# With traps, GCC keeps the weights' loop scalar.
set_source_files_properties(cpu/gather.cpp TARGET_DIRECTORY vlasta_codelets
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
