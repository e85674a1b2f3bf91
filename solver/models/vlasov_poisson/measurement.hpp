#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/config/config.hpp"
#include "solver/output/arrays.hpp"

namespace vlasta {

/// What has happened since the last entry of the log: a kick, or supplies, and any drifts.
struct Interval {
  double time = 0;  ///< That the drifts have reached.
  /// The lengths of a kick before and after the step or substep that it lies around.
  double kick_before = 0;
  double kick_after = 0;
  int supplies = 0;
  bool ends_step = false;
  double field_lag = 0;  ///< How much older than `time` the field is.

  double kick() const { return kick_before + kick_after; }
};

/// The integrals of f and the field at an entry of the log. At the end of a step, unless the
/// splitting is `strang-xvx`, the velocities lack the outer kick. Checkpoints store these arrays,
/// so new entries go at their ends.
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

  enum TallyEntry { source_mass, sink_mass, source_energy, sink_energy, tally_entries };
  using Tally = std::array<double, tally_entries>;

  double time = 0;
  std::vector<std::array<double, entries>> species;
  /// The energy, then the real and imaginary part of each mode.
  std::vector<double> field;
  /// For each species, since the start. Empty unless one has a source or a sink.
  std::vector<Tally> tallies;
  /// Empty without walls; see wall_rows.hpp.
  std::vector<double> walls;
  /// Of the drive and of a voltage between the walls, since the start.
  double drive_work = 0;
  /// The same at the whole step within the last kick.
  double drive_work_at_step = 0;

  explicit Measurement(const Config& config);
  /// From an entry of the log, which was written `interval` after `earlier`.
  Measurement(const Config& config, std::span<const double> records, const Interval& interval,
              const Measurement& earlier);

  bool is_finite() const;

 private:
  void add_supplies(const Config& config, std::span<const double> entry, int supplies,
                    const Measurement& earlier);
  void add_drive_work(const Config& config, std::span<const double> entry, const Interval& interval,
                      const Measurement& earlier);
};

// An entry of the log has a record of each species, and then the sums of each one's two supplies.
std::size_t record_size(const Config& config);
std::size_t supply_sums_at(const Config& config, std::size_t species, int supply);
std::size_t log_entry_size(const Config& config);

std::vector<Quantity> row_quantities(const Config& config);

/// The row of the step at which `now` was measured. If the velocities lagged then, `next` follows
/// `interval`, which holds the merged kick.
Row make_row(const Config& config, const Measurement& now, const Measurement& next,
             const Interval& interval, double field_lag);

}  // namespace vlasta
