#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "codelets/source/tally.hpp"
#include "solver/config/config.hpp"
#include "solver/output/arrays.hpp"

namespace vlasta {

/// The integrals of f and the field at the end of a step. Unless the splitting is `strang-xvx`, the
/// velocities then lack the outer kick. Checkpoints store these arrays, so new entries go at their
/// ends.
struct Measurement {
  enum Entry {
    mass,
    outflow,
    momentum,
    kinetic_energy = momentum + 3,
    f_squared,
    min_f,
    density_field_squared,
    entries
  };

  std::vector<std::array<double, entries>> species;
  /// The energy, then the real and imaginary part of each mode.
  std::vector<double> field;
  /// For each species, since the start. Empty unless one has a source or a sink.
  std::vector<std::array<double, tally_size>> tallies;
  /// Empty without walls; see wall_rows.hpp.
  std::vector<double> walls;

  explicit Measurement(const Config& config);
  /// `records` has one of each species, as RecordDiagnostics wrote them after `earlier`.
  Measurement(const Config& config, std::span<const double> records, const Measurement& earlier);

  bool is_finite() const;
};

std::size_t record_size(const Config& config);

std::vector<Quantity> row_quantities(const Config& config);

/// How long the kick is that would bring the velocities to the whole step.
double pending_kick(const Config& config, std::int64_t step);
/// Whether the row of `step` also needs the measurement after the next kick.
bool is_staggered(const Config& config, std::int64_t step);
Row make_row(const Config& config, std::int64_t step, const Measurement& now,
             const Measurement& next);

}  // namespace vlasta
