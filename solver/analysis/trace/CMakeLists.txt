# The page's sources become one string, so that the program needs no file beside it.
foreach(part style.css model.js chart.js page.js trace.html)
  string(MAKE_C_IDENTIFIER ${part} variable)
  file(READ page/${part} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
endforeach()
string(CONFIGURE "${trace_html}" page @ONLY)
file(CONFIGURE OUTPUT page_template.inc CONTENT "R\"page(@page@)page\"" @ONLY)

target_include_directories(vlasta_solver PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
