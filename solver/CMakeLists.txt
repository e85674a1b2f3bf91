file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(public vlasta_codelets hdf5::hdf5 hdf5::hdf5_hl)
set(private PkgConfig::LAPACKE PkgConfig::muParser tomlplusplus::tomlplusplus
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# These work on many values at a time. The rest only orchestrates, and is optimised less.
set(numerics ${sources})
list(FILTER numerics INCLUDE REGEX "^(config|io|analysis/pca)/")
add_library(vlasta_solver_numerics OBJECT ${numerics})
target_link_libraries(vlasta_solver_numerics PRIVATE ${public} ${private})

set(library ${sources})
list(FILTER library EXCLUDE REGEX "^cli/")
list(REMOVE_ITEM library ${numerics})
add_library(vlasta_solver ${library} $<TARGET_OBJECTS:vlasta_solver_numerics>)
target_compile_options(vlasta_solver PRIVATE -O1)
target_link_libraries(vlasta_solver PUBLIC ${public} PRIVATE ${private})
add_subdirectory(analysis/trace)

# The command line, and all that takes over a process.
list(FILTER sources INCLUDE REGEX "^cli/")
list(REMOVE_ITEM sources cli/main.cpp)
add_library(vlasta_program ${sources} ${PROJECT_SOURCE_DIR}/runtime/mpi_backoff.cpp)
target_compile_definitions(vlasta_program PRIVATE VLASTA_VERSION="${PROJECT_VERSION}")
target_compile_options(vlasta_program PRIVATE -O1)
target_link_libraries(vlasta_program PUBLIC vlasta_solver 
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_options(vlasta_program INTERFACE LINKER:--undefined=MPI_Test)
# Optimising the parser takes longer than all the parsing it will ever do.
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
vlasta_join_sources(vlasta_solver vlasta_solver_numerics vlasta_program)

add_executable(vlasta cli/main.cpp)
target_link_libraries(vlasta PRIVATE vlasta_program)
