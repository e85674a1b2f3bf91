#pragma once

#include <optional>
#include <span>
#include <string>

#include "solver/config/config.hpp"

namespace vlasta {

/// How many substeps a step needs for one of the case's time scales.
struct SubstepNeed {
  double count = 0;  ///< Not rounded.
  std::string cause;

  /// What the config gives it: its own number, or with "auto" enough, within a limit.
  int granted(const TimeConfig& time) const;
  /// The cause and the mend, if that is far too few.
  std::optional<std::string> shortfall(const TimeConfig& time) const;
};

/// For the plasma frequency, with the largest density of each species.
SubstepNeed need_of_oscillations(const Config& config, std::span<const double> densities);
/// For the highest collision frequency of the run.
SubstepNeed need_of_collisions(const Config& config);
/// For how fast drives, sources and sinks change, and for particles that bounce in a drive.
SubstepNeed need_of_drives(const Config& config);

/// With the largest density of each species, to which this adds what the walls let in.
double plasma_frequency(const Config& config, std::span<const double> densities);

}  // namespace vlasta
