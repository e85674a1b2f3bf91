#pragma once

#include <cstdint>

#include "codelets/pca/product.hpp"

// The tasks that move the basis. A frame is a matrix of directions, a row a feature, and then the
// mean. The settled frame has the `kept` directions; the trial frame adds `fresh` ones to them.
namespace vlasta::pca {

struct Dimensions {
  int features = 0;
  int samples = 0;  ///< Of one time.
  int kept = 0;
  int fresh = 0;

  int trial() const { return kept + fresh; }
  /// The first probe is all ones and finds the mean, so there is one even with nothing fresh.
  int probes() const { return std::max(fresh, 1); }

  std::size_t mean_offset(int directions) const { return std::size_t{1} * features * directions; }
  std::size_t frame_size(int directions) const { return mean_offset(directions) + features; }
  Matrix directions(std::span<const double> frame) const {
    return Matrix::over(frame.data(), features, static_cast<int>(frame.size() / features) - 1);
  }
  /// As a column.
  Matrix mean(std::span<const double> frame) const {
    return {directions(frame).end(), features, 1};
  }
  /// The time of a product with the trial directions, as memory traffic.
  double product_bytes() const { return features * (24 + trial() / 2.0) * trial(); }

  std::size_t scratch_size() const {
    return 2 * (std::size_t{1} * features + Scratch::slack) + std::size_t{1} * trial() * fresh;
  }
};

/// Removes from `columns` what the orthonormal `basis` spans.
template <class Device>
void project_out(Device& device, const Matrix& basis, const Matrix& columns) {
  const Matrix overlaps{device.scratch.data(), basis.columns, columns.columns};
  multiply(device, overlaps, transposed(basis), columns);
  multiply(device, columns, basis, overlaps, -1, 1);
}

/// Makes `result` orthonormal, orthogonal to `basis`, and such that with `basis` it spans
/// `columns`, which it overwrites. Random directions make up for any rank that they lack.
template <class Device>
void orthonormalise(Device& device, const Matrix& basis, const Matrix& columns,
                    const Matrix& result);

/// Starts a trial frame, whose fresh directions are random and outside the kept ones.
struct OpenTrial {
  static constexpr const char* name = "reduction_pca_open";
  Dimensions size;
  std::uint64_t seed = 0;

  double bytes() const { return size.product_bytes(); }

  template <class Device>
  void run(Device& device, In settled, Out trial) const {
    const Matrix fresh = size.directions(trial).some_columns({size.kept, size.trial()});
    copy(device, size.mean(trial), size.mean(settled));
    copy(device, size.directions(trial).some_columns({0, size.kept}), size.directions(settled));
    if (size.fresh == 0) return;
    fill(device, fresh, 0);
    add_noise(device, fresh, fresh, 1, seed);
    project_out(device, size.directions(settled), fresh);
  }
};

struct SetFirstProbe {
  static constexpr const char* name = "reduction_pca_probe";
  Dimensions size;

  double bytes() const { return 64.0 * size.samples; }

  template <class Device>
  void run(Device& device, InOut probes) const {
    fill(device, Matrix{probes.data(), size.samples, size.probes()}.some_columns({0, 1}), 1);
  }
};

/// The state's product with the first probe is the sum of the new samples less the mean.
struct MoveMean {
  static constexpr const char* name = "reduction_pca_mean";
  Dimensions size;
  int earlier_times = 0;

  double bytes() const { return 80.0 * size.features; }

  template <class Device>
  void run(Device& device, In product, InOut trial) const {
    combine(device, size.mean(trial), size.mean(trial), 1 / ((earlier_times + 1.0) * size.samples),
            Matrix::over(product.data(), size.features, size.probes()));
  }
};

/// Takes the fresh directions from the state's product with the probes.
struct ImproveTrial {
  static constexpr const char* name = "reduction_pca_improve";
  Dimensions size;

  double bytes() const { return 3 * size.product_bytes(); }

  template <class Device>
  void run(Device& device, InOut product, InOut trial) const {
    const Matrix all = size.directions(trial);
    orthonormalise(device, all.some_columns({0, size.kept}),
                   {product.data(), size.features, size.fresh},
                   all.some_columns({size.kept, size.trial()}));
  }
};

/// What the host needs to turn the basis. The drift is the old mean less the new one.
struct TrialSummary {
  Matrix gram;           ///< Of the coefficients.
  Matrix drift;          ///< Along each trial direction, as a row.
  Matrix mean_products;  ///< Of the drift and the new mean, 2 × 2.

  static std::size_t size_for(int trial) { return std::size_t{1} * (trial + 1) * trial + 4; }
  TrialSummary(std::span<const double> values, int trial)
      : gram(Matrix::over(values.data(), trial, trial)),
        drift{gram.end(), 1, trial},
        mean_products{drift.end(), 2, 2} {}
};

struct SummariseTrial {
  static constexpr const char* name = "reduction_pca_summarise";
  Dimensions size;

  double bytes() const { return size.product_bytes() / size.features * size.samples; }

  template <class Device>
  void run(Device& device, In settled, In trial, In coefficients, Out values) const {
    const TrialSummary summary(values, size.trial());
    const Matrix along = Matrix::over(coefficients.data(), size.samples, size.trial());
    const Matrix means{device.scratch.data(), size.features, 2};
    const Matrix drift = means.some_columns({0, 1});
    combine(device, drift, size.mean(settled), -1, size.mean(trial));
    copy(device, means.some_columns({1, 2}), size.mean(trial));
    multiply(device, summary.gram, transposed(along), along);
    multiply(device, summary.drift, transposed(drift), size.directions(trial));
    multiply(device, summary.mean_products, transposed(means), means);
  }
};

/// Each row of `turn` gives a new kept direction in terms of the trial ones.
struct SettleTrial {
  static constexpr const char* name = "reduction_pca_settle";
  Dimensions size;

  double bytes() const { return size.product_bytes(); }

  template <class Device>
  void run(Device& device, In trial, In turn, Out settled) const {
    multiply(device, size.directions(settled), size.directions(trial),
             transposed(Matrix::over(turn.data(), size.kept, size.trial())));
    copy(device, size.mean(settled), size.mean(trial));
  }
};

}  // namespace vlasta::pca
