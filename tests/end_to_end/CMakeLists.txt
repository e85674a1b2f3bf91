# Each test_*.py is one CTest test. They need pytest, h5py and xarray in this Python.
set(timeout 600)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(timeout 6000)
endif()

function(vlasta_pytest name)
  add_test(NAME ${name} COMMAND ${VLASTA_PYTHON} -B -m pytest -q -p no:cacheprovider ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT VLASTA=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vlasta TIMEOUT ${timeout})
  if(NOT is_open_mpi)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT VLASTA_MPIRUN=${mpirun})
  endif()
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  string(REPLACE test_ end_to_end_ name ${name})
  vlasta_pytest(${name} ${script})
endforeach()

# Those run at the machine's best SIMD level. The bit-exact ones run again at each level below it.
file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
set(lower_levels baseline avx2)
set(flags_above avx2 avx512f)
foreach(level flag IN ZIP_LISTS lower_levels flags_above)
  if(cpu_flags MATCHES " ${flag} ")
    vlasta_pytest(bit_exact_${level} -m bit_exact ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST bit_exact_${level} APPEND PROPERTY ENVIRONMENT VLASTA_SIMD=${level})
  endif()
endforeach()
