#pragma once

#include <array>
#include <ostream>
#include <vector>

#include "codelets/reduction/moments.hpp"
#include "codelets/sweep/plan.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {

/// A strip with random values, and shifts for it.
struct SweepCase {
  Interpolation scheme = Interpolation::spline3;
  std::vector<SweptAxis> axes;
  StripShape shape;
  KernelShape kernels;
  bool by_stages = false;
  bool has_spares = false;
  bool positive = false;
  std::vector<double> values;  ///< Item by item.
  std::vector<double> cells;   ///< Axis by axis.

  /// The arguments as given, and all else drawn.
  SweepCase(Random& random, const std::vector<int>& extents, int batch,
            Precision precision = Precision::float64);

  /// Turns the limiter on, and makes about half of the values zero.
  SweepCase& limit();

  bool sums_moments() const;
  friend std::ostream& operator<<(std::ostream& out, const SweepCase& drawn);
};

struct SweepResult {
  std::vector<double> values;
  std::vector<double> outflow;
  std::vector<double> moments;
};

SweepResult expected_of(const SweepCase& drawn);
/// Tiles are padded with NaN.
template <class Device>
SweepResult run_on(const SweepCase& drawn);

void expect_same(const SweepCase& drawn, const SweepResult& got, const SweepResult& expected);

}  // namespace vlasta
