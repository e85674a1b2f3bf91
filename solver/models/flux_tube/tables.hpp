#pragma once

#include "solver/models/flux_tube/case.hpp"
#include "solver/models/flux_tube/velocity_basis.hpp"

namespace vlasta::inline models::flux_tube {

/// The integrals over μ of a species' F, for one wave at one z.
struct RingSums {
  double gamma0 = 0;        ///< Times J0².
  double polarisation = 0;  ///< Times 1 − J0².
  double heat = 0;          ///< Times J0² (μB − 1).
};

/// A case's coefficients, as its TubeGrid lays them out, and the time step that they allow.
class TubeTables {
 public:
  explicit TubeTables(const TubeCase& config);

  double at(const PlaneTable& table, int row, int wave) const {
    return values[table.at(row) + 2 * wave];
  }
  /// By the nodes, as the kernels sum.
  RingSums ring_sums(int species, int z, int wave) const;
  /// The term of the plasma in Ampère's law: the square of the inverse skin depth, times 2/β.
  double skin_term(int z, int wave) const;

  TubeGrid grid;
  std::vector<double> values;
  std::vector<double> v_shares;                ///< Of the Maxwellian.
  std::vector<std::vector<double>> mu_shares;  ///< For each `table_z`.
  /// Bounds on the frequency of the mirror force, and on the rate of all that diffuses in v and μ.
  double mirror_frequency = 0;
  double velocity_damping = 0;
  StepLimits limits;

 private:
  /// Appends entries that the kernels read in the precision of the state, and returns where.
  template <class Entry>
  std::int64_t append(const std::vector<Entry>& entries);
  template <class Real>
  void tabulate_nodes();
  /// Returns a bound on their diffusion, at a frequency of 1.
  template <class Real>
  double tabulate_collisions(const HermiteOperators& operators,
                             std::vector<VelocityNode<Real>>& nodes,
                             std::vector<RingPoint<Real>>& points);
  void tabulate_doubles();
  /// Of `value(row, wave)`.
  PlaneTable tabulate(int rows, const std::function<double(int, int)>& value);
  void tabulate_waves();
  void tabulate_fields();
  void tabulate_damper();

  const TubeCase& config_;
};

}  // namespace vlasta::inline models::flux_tube
