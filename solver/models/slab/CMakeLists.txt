target_sources(vlasta_models PRIVATE
  bracket.cpp
  costs.cpp
  field.cpp
  files.cpp
  initial_state.cpp
  kind.cpp
  measurement.cpp
  model.cpp
  real_view.cpp
  tables.cpp
  wave_arrays.cpp
)
