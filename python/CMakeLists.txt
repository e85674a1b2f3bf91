function(can_plot result python)
  execute_process(COMMAND ${python} -c "import h5py, matplotlib, tomllib"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Where the package lies, from the folder that holds bin/ and lib/. In a wheel it is that folder.
if(SKBUILD)
  set(package .)
  set(python python3)
else()
  set(package lib/vlasta/python/vlasta)
  # The system's Python goes first: it is the one that an installed package can count on.
  find_program(VLASTA_PYTHON python3 HINTS /usr/bin VALIDATOR can_plot
    DOC "The Python of the package, with matplotlib and h5py")
  set(python ${VLASTA_PYTHON})
  if(VLASTA_PYTHON)
    set(Python_EXECUTABLE ${VLASTA_PYTHON})
  else()
    message(WARNING "No Python 3.11 here imports matplotlib and h5py, which `vlasta plot` needs.")
    set(python python3)
  endif()
endif()
target_compile_definitions(vlasta_program PRIVATE
  VLASTA_PYTHON="${python}" VLASTA_PYTHON_PATH="${package}/..")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/vlasta
  vlasta/*.py vlasta/*.pyi vlasta/py.typed)
foreach(source ${sources})
  configure_file(vlasta/${source} ${PROJECT_BINARY_DIR}/${package}/${source} COPYONLY)
  cmake_path(GET source PARENT_PATH folder)
  install(FILES vlasta/${source} DESTINATION ${package}/${folder} COMPONENT program)
endforeach()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/vlasta)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/vlasta/configs SYMBOLIC)

find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(pybind11 2.10 CONFIG QUIET)
endif()
if(SKBUILD)
  find_package(pybind11 CONFIG REQUIRED)
elseif(NOT pybind11_FOUND)
  message(WARNING "Without Python's headers and pybind11, Python can only read and draw results, "
    "and `vlasta scan` does not work.")
  return()
endif()

# It wraps MPI_Test as the program does, unless the process has already loaded another.
Python_add_library(vlasta_python MODULE WITH_SOABI
  bindings/core.cpp ${PROJECT_SOURCE_DIR}/runtime/mpi_backoff.cpp)
target_link_libraries(vlasta_python PRIVATE vlasta_solver pybind11::headers)
target_compile_definitions(vlasta_python PRIVATE VLASTA_VERSION="${PROJECT_VERSION}")
target_compile_options(vlasta_python PRIVATE -O1)
target_link_options(vlasta_python PRIVATE LINKER:--exclude-libs,ALL)
cmake_path(SET libraries NORMALIZE /lib/vlasta)
cmake_path(SET home NORMALIZE /${package})
cmake_path(RELATIVE_PATH libraries BASE_DIRECTORY ${home})
set_target_properties(vlasta_python PROPERTIES OUTPUT_NAME _core CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${package}
  INSTALL_RPATH "$ORIGIN/${libraries};${CMAKE_INSTALL_RPATH}")
install(TARGETS vlasta_python DESTINATION ${package} COMPONENT program)
add_dependencies(vlasta vlasta_python)
