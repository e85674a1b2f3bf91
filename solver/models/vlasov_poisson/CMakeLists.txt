target_sources(vlasta_models PRIVATE
  collisions.cpp
  field_solver.cpp
  files.cpp
  fluid.cpp
  initial_state.cpp
  kind.cpp
  measurement.cpp
  model.cpp
  profile.cpp
  records.cpp
  splitting.cpp
  supply.cpp
  wall_rows.cpp
  wall_stability.cpp
)
