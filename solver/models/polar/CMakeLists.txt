target_sources(vlasta_models PRIVATE
  costs.cpp
  files.cpp
  finite_difference.cpp
  geometry.cpp
  guiding_centre.cpp
  kind.cpp
  polar_model.cpp
  record.cpp
  semi_lagrangian.cpp
  soundness.cpp
  substeps.cpp
  tiling.cpp
  watch.cpp
)
