#pragma once

#include <deque>

#include "codelets/fft/blocked_poisson.hpp"
#include "codelets/fft/boltzmann.hpp"
#include "codelets/fft/irregular_poisson.hpp"
#include "solver/array/distributed_array.hpp"
#include "solver/array/shared_parts.hpp"

namespace vlasta::inline operators {

/// Poisson's equation in a box that is periodic, but for any walls at the ends of x.
class Poisson {
 public:
  struct Walls {
    std::array<FieldWall, 2> sides;
    std::vector<double> background;  ///< A fixed charge density, or empty.
  };

  /// Of the charge −1 and the density n₀ exp(φ/T).
  struct Electrons {
    double temperature = 0;
    double density = 0;  ///< n₀ between walls. In a periodic box it makes the whole neutral.
    double typical_density = 0;  ///< The nearer the true one, the fewer iterations.
  };
  /// What changes from one solve to the next, besides the densities.
  struct Conditions {
    Buffers wall_charges;  ///< Between walls, a buffer that starts with theirs.
    std::array<double, 2> wall_potentials{};
    Buffer* electron_sums = nullptr;  ///< With Electrons, for each BoltzmannSum.
  };

  /// It also finds the amplitudes of these `modes` of the potential.
  Poisson(const Context& context, const std::vector<Axis>& space_axes,
          const std::vector<std::vector<int>>& modes, const std::optional<Walls>& walls = {},
          const std::optional<Electrons>& electrons = {});

  /// Its components are those of E and then the potential. The modes follow them.
  DistributedArray make_field() const;
  /// The charge density is the sum of `charges` times the starts of `densities`. With Electrons,
  /// the solve starts from the potential that `field` holds.
  void solve(const std::vector<double>& charges, const Buffers& densities,
             const DistributedArray& field, const Conditions& now);
  void solve(const std::vector<double>& charges, const Buffers& densities,
             const DistributedArray& field) {
    solve(charges, densities, field, {});
  }

 private:
  void solve_in_blocks(const std::vector<double>& charges, const Buffers& densities, Buffer& field);
  void prepare_electrons(const PeriodicBox& box, const std::optional<Walls>& walls);
  void form_team();
  /// Those of so many panels or rows that a member of the team takes.
  Range share_of(int lines, int member) const { return even_part(lines, team_.size(), member); }

  Context context_;
  Range team_;  ///< The ranks that share this one's solves.
  std::vector<Axis> axes_;
  std::optional<Electrons> electrons_;
  BoltzmannArrays boltzmann_{};
  Multigrid multigrid_;
  std::optional<PoissonKernel> periodic_;
  std::optional<BlockedPoisson> blocked_;
  std::optional<IrregularPoisson> irregular_;
  /// After the kernels, since their destructors wait for the tasks that use those.
  std::optional<Buffer> tables_;
  std::optional<Buffer> spectra_;
  std::optional<Buffer> boltzmann_grid_;
  std::optional<Buffer> boltzmann_work_;
  std::deque<SharedParts> exchanges_;  ///< After each stage.
};

}  // namespace vlasta::inline operators
