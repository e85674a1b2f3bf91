target_sources(vlasta_codelets PRIVATE
  block.cpp
  closures.cpp
  edges.cpp
  knots.cpp
  plan.cpp
  tables.cpp)
if(VLASTA_CUDA)
  target_sources(vlasta_codelets PRIVATE edges.cu slabs.cu)
endif()
