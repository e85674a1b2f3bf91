find_package(GTest REQUIRED)

# vlasta_test(NAME SOURCES ... LIBRARIES ...) builds build/bin/test_NAME and gives it to CTest.
function(vlasta_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${test_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_options(test_${name} PRIVATE -O1)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(runtime)
add_subdirectory(codelets)
add_subdirectory(solver/config)
add_subdirectory(solver/output)
add_subdirectory(solver/trace)
add_subdirectory(solver/tune)
add_subdirectory(end_to_end)
add_subdirectory(package)
