#pragma once

#include "solver/models/polar/record.hpp"

namespace vlasta::inline models::polar {

/// A torus also logs its zonal potential, and adds up what sources and buffers have given or taken.
class TorusRecord final : public PolarRecord {
 public:
  using PolarRecord::PolarRecord;

  std::size_t size() const override { return PolarRecord::size() + geometry_.grid.radii; }
  PolarHealth read(std::int64_t step, std::span<const double> record) override;
  std::vector<Balance> balances() const override;
  void keep(Archive& checkpoint) override;

 private:
  enum Tally { sink_mass, sink_energy, source_energy, tallies };

  void write_own(RowWriter& row, std::span<const double> record) const override;
  double field_energy(std::span<const double> record) const override;

  /// Since the start, by the trapezoid rule over the steps.
  std::array<double, tallies> totals_{};
  std::array<double, tallies> last_rates_{};
  double last_step_ = -1;
};

}  // namespace vlasta::inline models::polar
