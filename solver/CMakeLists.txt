add_subdirectory(config)
add_subdirectory(output)
add_subdirectory(trace)
add_subdirectory(plot)
add_subdirectory(models)
add_subdirectory(pca)
add_subdirectory(run)
add_subdirectory(tune)
add_subdirectory(cli)

vlasta_join_sources(vlasta_config vlasta_output vlasta_trace vlasta_models vlasta_pca vlasta_run
  vlasta_tune vlasta)
# These only orchestrate.
foreach(target vlasta_trace vlasta_models vlasta_run vlasta_tune vlasta)
  target_compile_options(${target} PRIVATE -O1)
endforeach()
