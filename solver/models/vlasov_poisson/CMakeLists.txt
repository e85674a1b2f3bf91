target_sources(vlasta_models PRIVATE
  files.cpp
  fluid.cpp
  initial_state.cpp
  kind.cpp
  measurement.cpp
  model.cpp
)
