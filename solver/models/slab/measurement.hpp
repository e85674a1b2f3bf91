#pragma once

#include <array>
#include <span>
#include <vector>

#include "solver/models/slab/tables.hpp"
#include "solver/output/arrays.hpp"

namespace vlasta {

/// What depends on the steps before. Checkpoints store this array, so new entries go at its end.
struct SlabHistory {
  enum Entry { integrated_drive, integrated_dissipation, substeps, entries };
  std::array<double, entries> values{};
};

/// The integrals and spectra of the slab at one time.
struct SlabMeasurement {
  /// `record` is as RecordWaves wrote it, with any frequencies of the flow after that.
  SlabMeasurement(const Config& config, const SlabTables& tables, std::span<const double> record);

  bool is_finite() const;
  /// Adds the drive and the dissipation, as they are now, over `time`.
  void add_to(SlabHistory& history, double time) const;
  Row row(double time, const SlabHistory& history) const;

  double phi_fluctuation = 0;
  double entropy = 0;
  double field_energy = 0;
  double heat_flux = 0;
  double drive = 0;
  double dissipation = 0;
  double flow_frequency = 0;
  std::vector<double> arrays;  ///< The spectra and the modes, in the order of a row.
};

std::vector<Quantity> slab_quantities(const Config& config);
/// The wavenumbers 0, `lowest`, ... of the modes up to `highest`.
Coordinate wavenumbers(const std::string& name, int highest, double lowest);

}  // namespace vlasta
