# Each test_*.py is one CTest test. They need pytest, h5py and xarray in this Python.
set(timeout 600)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(timeout 6000)
endif()
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  string(REPLACE test_ end_to_end_ name ${name})
  add_test(NAME ${name} COMMAND ${VLASTA_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT VLASTA=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vlasta TIMEOUT ${timeout})
endforeach()
