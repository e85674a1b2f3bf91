#pragma once

#include <span>
#include <vector>

#include "solver/io/arrays.hpp"
#include "solver/models/slab/tables.hpp"
#include "solver/models/slab/wave_mean.hpp"

namespace vlasta::inline models::slab {

/// The integrals and spectra of the slab at one time.
struct SlabMeasurement {
  /// `record` is as RecordWaves wrote it, with any frequencies of the flow after that.
  SlabMeasurement(const SlabConfig& config, const SlabTables& tables,
                  std::span<const double> record);

  double free_energy() const { return entropy + field_energy; }
  bool is_finite() const;
  /// `sums` are those of a SlabHistory.
  void write_row(RowWriter& row, const WavePlane& plane, double time,
                 std::span<const double> sums) const;

  double phi_fluctuation = 0;
  double entropy = 0;
  double field_energy = 0;
  double heat_flux = 0;
  double drive = 0;
  double dissipation = 0;
  double flow_frequency = 0;    ///< The fastest at which the flow turns any wave of the grid.
  double energy_frequency = 0;  ///< That at which the waves that hold the free energy change.
  WaveMean mu_error;            ///< Weighted by the waves' field energy.
  int worst_wave = 0;           ///< The one that adds most to that.
  std::vector<double> phi_by_kx;
  std::vector<double> phi_by_ky;
  std::vector<double> energy_by_kx;
  std::vector<double> energy_by_ky;
  std::vector<double> flux_by_ky;
  std::vector<double> modes_of_phi;  ///< The real parts, and then the imaginary ones.
};

/// The wavenumbers 0, `lowest`, ... of the modes up to `highest`.
Coordinate wavenumbers(const std::string& name, int highest, double lowest);

}  // namespace vlasta::inline models::slab
