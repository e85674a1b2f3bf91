add_library(vlasta_output
  array_file.cpp array_shape.cpp checkpoint.cpp checkpoint_writer.cpp checksum.cpp
  config_changes.cpp diagnostics.cpp failure.cpp files.cpp folder_lock.cpp hdf5.cpp own_files.cpp
  row_journal.cpp rows_apart.cpp run_folder.cpp run_inputs.cpp series.cpp shared_folder.cpp
  stored_arrays.cpp user_array.cpp xdmf.cpp)
target_link_libraries(vlasta_output PUBLIC vlasta_config vlasta_runtime hdf5::hdf5 hdf5::hdf5_hl)
