find_package(GTest REQUIRED)

# vlasta_test(NAME SOURCES ... LIBRARIES ...) builds build/bin/test_NAME and gives it to CTest.
function(vlasta_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${test_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_options(test_${name} PRIVATE -O1)
  vlasta_join_sources(test_${name})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

set(mpirun ${MPIEXEC_EXECUTABLE})
execute_process(COMMAND ${mpirun} --version OUTPUT_VARIABLE mpirun_version ERROR_QUIET)
if(mpirun_version MATCHES "Open MPI|OpenRTE")
  set(is_open_mpi ON)
  list(APPEND mpirun --oversubscribe --allow-run-as-root)
endif()

function(vlasta_test_on_ranks name ranks)
  add_test(NAME ${name}_on_${ranks}_ranks COMMAND ${mpirun} -n ${ranks} $<TARGET_FILE:test_${name}>)
  set_tests_properties(${name}_on_${ranks}_ranks PROPERTIES TIMEOUT 120)
endfunction()

add_subdirectory(runtime)
add_subdirectory(codelets)
add_subdirectory(solver/config)
add_subdirectory(solver/fuzz)
add_subdirectory(solver/io)
add_subdirectory(solver/array)
add_subdirectory(solver/operators)
add_subdirectory(solver/models/flux_tube)
add_subdirectory(solver/analysis/trace)
add_subdirectory(solver/analysis/tune)
add_subdirectory(end_to_end)
add_subdirectory(package)

# The CUDA kernels' tests once more, for the test preset of this name.
find_program(COMPUTE_SANITIZER compute-sanitizer)
if(VLASTA_CUDA AND COMPUTE_SANITIZER)
  foreach(name codelets cartesian polar magnetised flux_tube)
    add_test(NAME compute_sanitizer_${name}
             COMMAND ${COMPUTE_SANITIZER} --error-exitcode 1 $<TARGET_FILE:test_${name}>
                     --gtest_filter=*Cuda*:*/1.*
             CONFIGURATIONS compute-sanitizer)
  endforeach()
endif()
