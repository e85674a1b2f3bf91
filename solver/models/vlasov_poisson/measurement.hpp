#pragma once

#include <array>
#include <span>
#include <vector>

#include "solver/io/arrays.hpp"
#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// What has happened since the last entry of the log: a kick, or sources, and any drifts.
struct Interval {
  double time = 0;  ///< That the drifts have reached.
  /// The lengths of a kick before and after the step or substep that it lies around.
  double kick_before = 0;
  double kick_after = 0;
  int sources = 0;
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

  enum SourceEntry { source_mass, sink_mass, source_energy, sink_energy, source_entries };
  using SourceTotals = std::array<double, source_entries>;

  double time = 0;
  std::vector<std::array<double, entries>> species;
  /// The energy, then the real and imaginary part of each mode.
  std::vector<double> field;
  /// For each species, since the start. Empty unless one has a source or a sink.
  std::vector<SourceTotals> sources;
  /// Empty without walls; see wall_rows.hpp.
  std::vector<double> walls;
  /// Empty in a plain electrostatic field; see field_rows.hpp.
  std::vector<double> terms;
  /// In a magnetic field: what each species gained in the last kick, up to the whole step within
  /// it.
  std::vector<std::array<double, entries>> gains;
  /// Of the drive and of a voltage between the walls, since the start.
  double drive_work = 0;
  /// The same at the whole step within the last kick.
  double drive_work_at_step = 0;

  explicit Measurement(const VlasovConfig& config);
  /// From an entry of the log, which was written `interval` after `earlier`.
  Measurement(const VlasovConfig& config, std::span<const double> records, const Interval& interval,
              const Measurement& earlier);

  bool is_finite() const;

 private:
  void add_sources(const VlasovConfig& config, std::span<const double> entry, int halves,
                   const Measurement& earlier);
  void add_drive_work(const VlasovConfig& config, std::span<const double> entry,
                      const Interval& interval, const Measurement& earlier);
  double work_of_walls(const VlasovConfig& config, const Measurement& earlier) const;
};

// An entry of the log has a record of each species, and then the sums of each one's two sources.
std::size_t record_size(const VlasovConfig& config);
std::size_t source_sums_at(const VlasovConfig& config, std::size_t species, int source);
std::size_t log_entry_size(const VlasovConfig& config);

/// The row of the step at which `now` was measured. If the velocities lagged then, `next` follows
/// `interval`, which holds the merged kick.
void write_row(RowWriter& row, const VlasovConfig& config, const Measurement& now,
               const Measurement& next, const Interval& interval, double field_lag);

}  // namespace vlasta::inline models::vlasov_poisson
