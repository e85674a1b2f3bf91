function(can_plot result python)
  execute_process(COMMAND ${python} -c "import h5py, matplotlib"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# The system's Python goes first: it is the one that an installed package can count on.
find_program(VLASTA_PYTHON python3 HINTS /usr/bin VALIDATOR can_plot
  DOC "The Python, with matplotlib and h5py, that `vlasta plot` runs")
set(python ${VLASTA_PYTHON})
if(NOT VLASTA_PYTHON)
  message(WARNING "No python3 here imports matplotlib and h5py, which `vlasta plot` needs.")
  set(python python3)
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py vlasta_plot/*.py)
foreach(source ${sources})
  configure_file(${source} ${PROJECT_BINARY_DIR}/share/vlasta/${source} COPYONLY)
  cmake_path(GET source PARENT_PATH folder)
  install(FILES ${source} DESTINATION share/vlasta/${folder})
endforeach()

target_compile_definitions(vlasta_solver PRIVATE VLASTA_PYTHON="${python}")
