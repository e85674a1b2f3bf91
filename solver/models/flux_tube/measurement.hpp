#pragma once

#include "codelets/flux_tube/bodies.hpp"
#include "solver/models/flux_tube/tables.hpp"
#include "solver/models/flux_tube/wave_mean.hpp"

namespace vlasta::inline models::flux_tube {

/// A sum over the waves, and its parts by |kx| and by ky.
struct Spectrum {
  double total = 0;
  std::vector<double> by_kx;
  std::vector<double> by_ky;

  explicit Spectrum(const WavePlane& plane) : by_kx(plane.highest_x + 1), by_ky(plane.rows()) {}
  void add(int x, int y, double value) {
    total += value;
    by_kx[std::abs(x)] += value;
    by_ky[y] += value;
  }
};

/// A flux along x, averaged over the box.
struct Flux : Spectrum {
  using Spectrum::Spectrum;
  double magnetic = 0;  ///< The part that A carries.
};

struct SpeciesFluxes {
  Flux particles;
  Flux heat;
};

/// The waves of one ky, in the scale of the state.
struct RowSize {
  double phi_squared = 0;
  double entropy = 0;
  Amplitude overlap = {};
};

/// The integrals and spectra of the plasma at one time. In a linear flux tube, each ky but 0 counts
/// as if the mean of its φ² were 1.
struct Measurement {
  /// `record` is as RecordWaves wrote it, with any frequencies of the flow after that.
  Measurement(const TubeCase& config, std::span<const double> record);

  double free_energy() const { return energy.total; }
  bool is_finite() const { return std::isfinite(energy.total + phi_squared.total); }

  Spectrum phi_squared;
  Spectrum energy;
  double field_energy = 0;
  double magnetic_energy = 0;  ///< A part of that.
  Flux heat_flux;              ///< Of all species.
  std::vector<SpeciesFluxes> fluxes;
  double drive = 0;
  double dissipation = 0;
  double damping_factor = 1;  ///< By which the flow raises the hyperviscosity.
  double damped = 0;          ///< What that would dissipate at a factor of 1.
  std::vector<RowSize> rows;
  std::vector<Amplitude> zonal_phi;  ///< For each kx.
  std::vector<double> modes_of_phi;  ///< The real parts, and then the imaginary ones.

  double flow_frequency = 0;    ///< The fastest at which the flow turns any wave of the grid.
  double energy_frequency = 0;  ///< That at which the waves that hold the free energy change.
  WaveMean mu_error;            ///< Weighted by the waves' field energy.
  int worst_wave = 0;           ///< The one that adds most to that.
};

}  // namespace vlasta::inline models::flux_tube
