#pragma once

#include <vector>

#include "codelets/slab/grid.hpp"
#include "solver/models/slab/config.hpp"

namespace vlasta::inline models::slab {

SlabGrid slab_grid(const SlabConfig& config);
/// Whether any two waves of the grid act on each other.
bool has_bracket(const SlabConfig& config);

/// What the checks need to know of a wave of the plane.
struct WaveTraits {
  double k_perp;
  double mu_error;
  double highest_rate;  ///< Of linear growth, less the hyperviscosity's damping.
};

/// The slab's coefficients, as SlabGrid lays them out, and the time step that they allow.
class SlabTables {
 public:
  /// Throws InputError if a step needs too many substeps even with no flow.
  explicit SlabTables(const SlabConfig& config);

  const SlabGrid& grid() const { return grid_; }
  const std::vector<double>& values() const { return values_; }
  double damping(int wave) const { return values_[grid_.damping_at() + 2 * wave]; }
  double response(int wave) const { return values_[grid_.response_at() + 2 * wave]; }
  const WaveTraits& traits(int wave) const { return waves_[wave]; }

  /// About the frequency of the fastest wave of φ, with no flow and no hyperviscosity.
  double wave_frequency() const { return wave_frequency_; }
  /// The longest step that follows those waves, and others that change with `frequency`.
  double accurate_step(double frequency) const;
  /// The longest step that is stable beside a flow that turns waves with `flow_frequency`.
  double stable_step(double flow_frequency) const;

 private:
  void tabulate_waves(const SlabConfig& config);
  void tabulate_derivative(const Axis& z);
  void tabulate_nodes(const Axis& v, const Axis& mu);
  double bound_frequencies(const Axis& z) const;

  SlabGrid grid_;
  std::vector<double> values_;
  std::vector<WaveTraits> waves_;
  double wave_frequency_ = 0;
  double linear_frequency_ = 0;
  double fastest_damping_ = 0;
};

}  // namespace vlasta::inline models::slab
