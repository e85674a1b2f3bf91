#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/precision.hpp"
#include "solver/config/expression.hpp"

namespace vlasta::inline config {

struct PcaConfig {
  std::int64_t every = 0;  ///< 0 for no PCA.
  std::int64_t first_step = 0;
  int components = 0;
  std::vector<std::string> features;
  /// Functions of velocity whose integrals with f count towards the error as well.
  std::vector<Expression> moments;
  double moment_weight = 0;
  Precision precision = Precision::float64;  ///< Of the basis and the coefficients in pca.h5.

  bool is_on() const { return every > 0; }
  /// The step of the stored time with this index.
  std::int64_t step_of(std::int64_t time) const {
    return ((first_step + every - 1) / every + time) * every;
  }
  /// How many times are stored once `step` is done.
  std::int64_t times_until(std::int64_t step) const {
    return step < step_of(0) ? 0 : (step - step_of(0)) / every + 1;
  }

  /// The directions followed from one time to the next, and the most tried beside them at a time.
  int kept_directions(std::int64_t feature_count) const;
  int fresh_directions(std::int64_t feature_count) const;
};

}  // namespace vlasta::inline config
