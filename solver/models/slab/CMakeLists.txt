target_sources(vlasta_models PRIVATE
  bracket.cpp
  costs.cpp
  field.cpp
  files.cpp
  gyroaverage.cpp
  history.cpp
  initial_state.cpp
  kind.cpp
  measurement.cpp
  model.cpp
  rate_integral.cpp
  real_view.cpp
  soundness.cpp
  tables.cpp
  wave_arrays.cpp
)
