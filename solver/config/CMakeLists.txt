add_library(vlasta_config
  config.cpp constants.cpp deck.cpp expression.cpp formula.cpp grid.cpp machine.cpp output.cpp
  overrides.cpp setting.cpp species.cpp spelling.cpp time.cpp toml.cpp value.cpp)
target_link_libraries(vlasta_config
  PUBLIC vlasta_runtime PRIVATE PkgConfig::muParser tomlplusplus::tomlplusplus)
