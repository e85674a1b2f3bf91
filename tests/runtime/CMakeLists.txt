vlasta_test(runtime SOURCES gpu_sharing_test.cpp machine_test.cpp runtime_test.cpp
  LIBRARIES vlasta_runtime)

add_executable(mpi_error_probe mpi_error_probe.cpp)
target_link_libraries(mpi_error_probe PRIVATE vlasta_runtime)
add_test(NAME mpi_error_ends_the_ranks COMMAND ${mpirun} -n 2 $<TARGET_FILE:mpi_error_probe>)
add_test(NAME mpi_error_under_starpu_ends_the_ranks
         COMMAND ${mpirun} -n 2 $<TARGET_FILE:mpi_error_probe> with_workers)
set_tests_properties(mpi_error_ends_the_ranks mpi_error_under_starpu_ends_the_ranks PROPERTIES
  TIMEOUT 60 PASS_REGULAR_EXPRESSION "error: MPI failed: " FAIL_REGULAR_EXPRESSION unnoticed)

if(VLASTA_CUDA)
  add_executable(test_several_gpus mock_cuda.cpp several_gpus_test.cpp)
  target_link_libraries(test_several_gpus PRIVATE vlasta_runtime PkgConfig::StarPU GTest::gmock)
  vlasta_test_on_ranks(several_gpus 2)
endif()
