#pragma once

#include <span>
#include <vector>

#include "codelets/pca/subspace.hpp"

// With moments V, a sample x is measured by |x|² + |Vᵀx|² = |Ax|². The PCA is then that of Ax,
// where A = I + V K Vᵀ acts along the velocities, which are the slow part of the features.
namespace vlasta::pca {

/// The constants of that: V, the VK of A and of its inverse, and a zero for each velocity.
struct WeightingTable {
  int velocities = 0;
  int moments = 0;

  enum Part { weights, forward, backward, zeros };
  MatrixPlace place_of(Part part) const {
    return {std::size_t{1} * part * velocities * moments, velocities, moments};
  }
  std::vector<double> values_for(const Matrix& moment_weights) const;

  /// Multiplies an unpadded matrix over the features by A or its inverse, as `part` says. `room`
  /// takes its moments.
  template <class Device>
  void apply(Device& device, std::span<const double> table, Part part, const Matrix& matrix,
             double* room) const {
    const Matrix by_velocity{matrix.values, velocities, matrix.rows / velocities * matrix.columns};
    const Matrix integrals{room, moments, by_velocity.columns};
    multiply(device, integrals, transposed(place_of(weights).in(table)), by_velocity);
    multiply(device, by_velocity, place_of(part).in(table), integrals, 1, 1);
  }
};

/// Turns a product of x into that of Ax.
struct WeightProduct {
  static constexpr const char* name = "reduction_pca_weight";
  Dimensions size;
  WeightingTable table;

  double bytes() const { return 24.0 * size.features * size.probes(); }

  template <class Device>
  void run(Device& device, In constants, InOut product) const {
    table.apply(device, constants, WeightingTable::forward,
                {product.data(), size.features, size.probes()}, device.scratch.data());
  }
};

/// Makes the frame with which x has the products that Ax has with the trial frame.
struct WeightFrame {
  static constexpr const char* name = "reduction_pca_weight";
  Dimensions size;
  WeightingTable table;

  double bytes() const { return 40.0 * size.features * size.trial(); }

  template <class Device>
  void run(Device& device, In constants, In trial, Out shown) const {
    const int values = static_cast<int>(trial.size());
    copy(device, {shown.data(), 1, values}, Matrix::over(trial.data(), 1, values));
    table.apply(device, constants, WeightingTable::forward, size.directions(shown),
                device.scratch.data());
  }
};

/// Sums the squares of the state's moments less those of the mean, and overwrites them.
struct ScatterMoments {
  static constexpr const char* name = "reduction_pca_moments";
  Dimensions size;
  WeightingTable table;
  AxisSubset feature_places;
  AxisSubset sample_places;

  double bytes() const { return 24.0 * feature_places.size() * size.samples * table.moments; }

  template <class Device>
  void run(Device& device, In constants, In frame, InOut product, Out scatter) const {
    const int places = feature_places.size();
    const Matrix moments{product.data(), places * sample_places.size(), table.moments};
    const Matrix of_mean{device.scratch.data(), places, table.moments};
    multiply(device, of_mean, transposed({size.mean(frame).values, table.velocities, places}),
             table.place_of(WeightingTable::weights).in(constants));
    for_each(device, places, sample_places.size(),
             SubtractRows{moments, of_mean, feature_places, sample_places});
    sum_squares(device, {moments.values, moments.end()}, scatter.data());
  }
};

}  // namespace vlasta::pca
