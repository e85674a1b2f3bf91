#pragma once

#include <deque>
#include <optional>

#include "codelets/fft/general_poisson.hpp"
#include "codelets/fft/poisson.hpp"
#include "solver/models/distribution.hpp"
#include "solver/models/ledger.hpp"

namespace vlasta {

/// Poisson's equation in the box of a case, and what its walls have collected.
class FieldSolver {
 public:
  FieldSolver(Runtime& runtime, const RunPlan& plan, const Config& config);

  std::size_t field_size() const;
  /// The moments of all `species` must be current.
  void solve(std::deque<Distribution>& species, Buffer& field);
  /// After each drift, adds what it carried into and out of the walls.
  void collect(std::deque<Distribution>& species, double dt);

  /// Each of these is one buffer, or none: the walls' sums as `AddToWalls` keeps them, and the
  /// relative weights of the space points.
  Buffers collected() { return collected_ ? Buffers{&*collected_} : Buffers{}; }
  Buffers weights() { return weights_ ? Buffers{&*weights_} : Buffers{}; }

  /// Adds its scratch and tables.
  static void count(Ledger& ledger, const Config& config);

 private:
  Runtime& runtime_;
  const RunPlan& plan_;
  const std::optional<WallsConfig>& walls_;
  std::optional<PoissonKernel> periodic_;
  std::optional<GeneralPoisson> general_;
  /// After the kernels, since its destructor waits for the tasks that use them.
  std::optional<Buffer> tables_;
  std::optional<Buffer> collected_;
  std::optional<Buffer> weights_;
  double space_cell_;
};

}  // namespace vlasta
