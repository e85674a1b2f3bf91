add_library(vlasta_runtime policies.cpp world.cpp)
target_include_directories(vlasta_runtime PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_definitions(vlasta_runtime PUBLIC VLASTA_CUDA=$<BOOL:${VLASTA_CUDA}>)
target_link_libraries(vlasta_runtime PUBLIC MPI::MPI_CXX fmt::fmt PRIVATE PkgConfig::StarPU)
