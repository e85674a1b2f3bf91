# The page's sources become one string, so that the program needs no file beside it.
foreach(part style.css model.js chart.js page.js trace.html)
  string(MAKE_C_IDENTIFIER ${part} variable)
  file(READ page/${part} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
endforeach()
string(CONFIGURE "${trace_html}" page @ONLY)
file(CONFIGURE OUTPUT page_template.inc CONTENT "R\"page(@page@)page\"" @ONLY)

add_library(vlasta_trace
  advice.cpp analysis.cpp chrome_writer.cpp critical_path.cpp dag_writer.cpp explain.cpp
  idleness.cpp intervals.cpp page.cpp report.cpp section.cpp text.cpp trace_files.cpp
  traced_run.cpp)
target_include_directories(vlasta_trace
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vlasta_trace PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
