#pragma once

#include <optional>
#include <span>
#include <string>

#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// How many substeps a step needs for one of the case's time scales.
struct SubstepNeed {
  double count = 0;  ///< Not rounded.
  std::string cause;

  /// What the config gives it: its own number, or with "auto" enough, within a limit.
  int granted(const TimeConfig& time) const;
  /// The cause and the mend, if that is far too few.
  std::optional<std::string> shortfall(const TimeConfig& time) const;
};

/// For the plasma frequency and the gyration, with the largest density of each species and the
/// strongest magnetic field.
SubstepNeed need_of_oscillations(const VlasovConfig& config, std::span<const double> densities,
                                 double magnetic_field);
/// For the highest collision frequency of the run.
SubstepNeed need_of_collisions(const VlasovConfig& config);
/// For how fast drives, sources and sinks change, and for particles that bounce in a drive.
SubstepNeed need_of_drives(const VlasovConfig& config);

double charge_of(const VlasovConfig& config, std::span<const double> densities);
/// With the largest density of each species, to which this adds what the walls let in.
double plasma_frequency(const VlasovConfig& config, std::span<const double> densities);

}  // namespace vlasta::inline models::vlasov_poisson
