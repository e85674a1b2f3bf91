#pragma once

#include <span>
#include <vector>

#include "solver/array/archive.hpp"
#include "solver/models/model.hpp"
#include "solver/models/polar/geometry.hpp"

namespace vlasta::inline models::polar {

/// What the checks of a run look at in each step.
struct PolarHealth {
  /// The least value, as a share of the mean at its radius.
  struct Lowest {
    double share = 1;
    double radius = 0;
  };

  double mass = 0;
  double field_energy = 0;
  double total_energy = 0;
  /// From sources and buffers, since the start.
  double mass_gained = 0;
  double energy_gained = 0;
  double heating = 0;
  Lowest density;
  Lowest pressure;
};

/// What the tasks of one step log: the profiles of each layer, and then the sums of each block of
/// waves. Adding these up here makes the rows the same for any tiles.
class PolarRecord {
 public:
  PolarRecord(const PolarConfig& config, const PolarGeometry& geometry, std::vector<Range> waves);

  virtual ~PolarRecord() = default;

  virtual std::size_t size() const;
  std::size_t profiles_size() const { return profiles_size_; }
  /// Takes in each step's record, in order. A resumed run's first comes a second time.
  virtual PolarHealth read(std::int64_t step, std::span<const double> record);
  void write_row(RowWriter& row, std::int64_t step, double substeps, const PolarHealth& totals,
                 std::span<const double> record) const;
  /// The substeps that unit time needs in that flow. It reads only the profiles.
  double pace(std::span<const double> record) const;
  virtual std::vector<Balance> balances() const;
  /// What it remembers of the earlier steps.
  virtual void keep(Archive& /*checkpoint*/) {}

 protected:
  /// The quantities that are particular to the geometry.
  virtual void write_own(RowWriter& row, std::span<const double> record) const;
  virtual double field_energy(std::span<const double> record) const;
  virtual double fluctuation(std::span<const double> record) const;

  /// Summed over the layers.
  std::vector<double> profile(std::span<const double> record, int kind) const;
  /// Over the volume, of a profile times r to a power.
  double integral(const std::vector<double>& profile, int power = 0) const;
  /// From a profile of its sums over theta and z.
  void write_heat_flux(RowWriter& row, std::vector<double> flux) const;
  Coordinate radius() const { return coordinates_of({config_.space_axes.data(), 1})[0]; }

  const PolarConfig& config_;
  const PolarGeometry& geometry_;
  std::vector<double> areas_;  ///< The weights of the nodes in an integral over r dr.

 private:
  /// The entries for the real and the imaginary part.
  std::span<const double, 2> wave_sum(std::span<const double> record, int kind, int in_theta,
                                      int in_z) const;
  /// Over the volume, of a product of two fields, from the waves in theta from `first` on.
  double over_waves(std::span<const double> record, int kind, int first) const;
  PolarHealth::Lowest lowest(std::span<const double> record, int sum, int deficit) const;
  double kinetic_energy(std::span<const double> record) const;
  void write_modes(RowWriter& row, std::span<const double> record) const;

  std::vector<Range> waves_;
  std::size_t layer_size_;
  std::size_t profiles_size_;
};

}  // namespace vlasta::inline models::polar
