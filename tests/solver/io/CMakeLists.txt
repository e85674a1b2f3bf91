vlasta_test(output
  SOURCES array_file_test.cpp checkpoint_test.cpp main.cpp pacing_test.cpp time_loop_test.cpp
  LIBRARIES vlasta_program)

add_executable(lone_failure_probe lone_failure_probe.cpp)
target_link_libraries(lone_failure_probe PRIVATE vlasta_program)

set(on_3_ranks ${mpirun} -n 3)
vlasta_test_on_ranks(output 3)
# Open MPI also ships ROMIO, the MPI-IO of the other libraries.
add_test(NAME array_file_through_romio
         COMMAND ${on_3_ranks} $<TARGET_FILE:test_output> --gtest_filter=ArrayFile.*)
set_tests_properties(array_file_through_romio PROPERTIES TIMEOUT 120 ENVIRONMENT OMPI_MCA_io=^ompio)
foreach(first_to_fail 0 2)
  set(name failure_from_rank_${first_to_fail}_is_reported_once)
  add_test(NAME ${name} COMMAND ${on_3_ranks} $<TARGET_FILE:lone_failure_probe> ${first_to_fail})
  set_tests_properties(${name} PROPERTIES TIMEOUT 25
    PASS_REGULAR_EXPRESSION "error: on rank .: the probe failed"
    FAIL_REGULAR_EXPRESSION "the probe failed.*the probe failed")
endforeach()
