find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(limit limit.cpp)
target_compile_options(limit PRIVATE -O3 -march=native)
target_link_libraries(limit PRIVATE OpenMP::OpenMP_CXX)
target_compile_definitions(limit PRIVATE VLASTA_CUDA=$<BOOL:${VLASTA_CUDA}>)
if(VLASTA_CUDA)
  target_link_libraries(limit PRIVATE CUDA::cudart)
endif()

add_executable(static_loop static_loop.cpp)
target_compile_options(static_loop PRIVATE -O1)
target_link_libraries(static_loop PRIVATE vlasta_solver OpenMP::OpenMP_CXX)

add_executable(polar_kernels polar_kernels.cpp)
target_compile_options(polar_kernels PRIVATE -O1)
target_link_libraries(polar_kernels PRIVATE vlasta_solver OpenMP::OpenMP_CXX)

add_executable(bracket bracket.cpp)
target_compile_options(bracket PRIVATE -O1)
target_link_libraries(bracket PRIVATE vlasta_codelets PkgConfig::FFTW OpenMP::OpenMP_CXX)
