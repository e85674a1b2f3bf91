# Built here too, so that the compiler's warnings and the linters see it.
add_library(own_codelet_example OBJECT ${PROJECT_SOURCE_DIR}/examples/own_codelet/own_codelet.cpp)
target_link_libraries(own_codelet_example PRIVATE vlasta_codelets)

add_test(NAME package
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_and_use.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
    -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS})
set_tests_properties(package PROPERTIES TIMEOUT 300)
