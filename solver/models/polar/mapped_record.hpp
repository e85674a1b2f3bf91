#pragma once

#include "solver/models/polar/record.hpp"

namespace vlasta::inline models::polar {

/// A mapped disc also logs its fluctuation at each radius. Its integrals are those of splines.
class MappedRecord final : public PolarRecord {
 public:
  MappedRecord(const PolarConfig& config, const PolarGeometry& geometry, std::vector<Range> waves)
      : PolarRecord(config, geometry, std::move(waves)) {
    areas_ = config.mapped->problem.map.areas();
  }

  std::size_t size() const override { return PolarRecord::size() + geometry_.grid.radii; }

 private:
  std::vector<double> squares(std::span<const double> record) const {
    return {record.end() - geometry_.grid.radii, record.end()};
  }
  double fluctuation(std::span<const double> record) const override {
    return std::sqrt(integral(squares(record)));
  }
  void write_own(RowWriter& row, std::span<const double> record) const override {
    std::vector<double> profile = squares(record);
    for (double& sum : profile) sum = std::sqrt(sum * geometry_.grid.angle_step());
    row.add("phi_fluctuation_profile", "its square, over r dr, adds up to that of phi_fluctuation",
            radius(), profile);
  }
};

}  // namespace vlasta::inline models::polar
