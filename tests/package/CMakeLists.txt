# Built here too, so that the compiler's warnings, the linters and the end-to-end tests see them.
set(examples ${PROJECT_SOURCE_DIR}/examples)
add_library(own_codelet_example OBJECT ${examples}/own_codelet/own_codelet.cpp)
target_link_libraries(own_codelet_example PRIVATE vlasta_codelets)
add_executable(mean_field ${examples}/own_model/mean_field.cpp)
target_link_libraries(mean_field PRIVATE vlasta_program)
add_executable(krook ${examples}/own_plugin/krook.cpp)
target_link_libraries(krook PRIVATE vlasta_solver)
target_compile_options(mean_field PRIVATE -O1)
target_compile_options(krook PRIVATE -O1)

add_test(NAME package
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_and_use.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
    -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS})
set_tests_properties(package PROPERTIES TIMEOUT 300)

add_test(NAME package_with_numpy_2
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_numpy_2.sh ${VLASTA_PYTHON})
set_tests_properties(package_with_numpy_2 PROPERTIES
  ENVIRONMENT VLASTA=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vlasta TIMEOUT 600)
