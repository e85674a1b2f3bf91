#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "codelets/fft/batch.hpp"
#include "codelets/interpolation/scheme.hpp"
#include "codelets/polar_field/pointwise.hpp"
#include "codelets/polar_field/radial_system.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// Quasineutrality in a cylinder, or Poisson's equation in a plane, with the Padé gyroaverage.
struct PolarProblem {
  /// The ions of one magnetic moment.
  struct MuLevel {
    double mu = 0;
    double weight = 1;                ///< Of their density in the charge.
    std::vector<double> equilibrium;  ///< What is taken from that density first, over r.
  };

  PolarGrid grid;
  int layers = 1;
  double length = 1;
  RadialOperator field;
  bool zonal_response = false;
  /// Fourth-order differences with psi mirrored at the walls, which a conservative scheme needs.
  /// Otherwise theta and z are spectral, and r is one-sided at the walls.
  bool takes_differences = false;
  std::vector<MuLevel> mu_levels;
  /// With it, theta takes the slope of this interpolant instead. The flow then has no divergence as
  /// that interpolation sees it, however sharp the density.
  std::optional<Interpolation> slope_in_theta = {};
  /// One over the major radius of a torus, whose volume grows outwards as h = 1 + r cos θ times
  /// this. The charge is then divided by h, and the mean over a flux surface is weighted by it.
  double curvature = 0;
  int density_part = 0;  ///< Which array of each tile of densities to take.
  /// In a torus, over r: the angle by which a field line turns in a unit of z, and then the ions'
  /// thermal speed.
  std::vector<double> twists_and_speeds = {};
};

/// The three stages of a solve. The first and the last take a block of rings of a z block of
/// layers, and the second a block of the waves in theta.
class PolarFieldKernel {
 public:
  /// With `cpu_ring_blocks`, it suits its arrays to CPUs. It then cuts the rings into up to so many
  /// blocks, if z blocks are single layers with no gyroaverage.
  PolarFieldKernel(PolarProblem problem, std::vector<Range> z_blocks, int wave_blocks,
                   std::optional<int> cpu_ring_blocks = {});

  std::size_t scratch_size() const;
  const PolarProblem& problem() const { return problem_; }
  const std::vector<Range>& z_blocks() const { return z_blocks_; }
  const std::vector<Range>& rings() const { return rings_; }
  const std::vector<Range>& waves() const { return waves_; }
  const std::vector<double>& tables() const { return tables_; }
  /// On the thread of each GPU that will solve.
  void plan(Cuda& device);

  std::size_t spectrum_size(int z_block) const;
  /// A block's potential, and then its derivative in z.
  std::size_t waves_size(int block) const { return 2 * problem_.layers * layer_step(block); }

  /// The charge's spectrum in theta, from a density for each mu. Those of a single layer may come
  /// in even blocks of rows, one block after the other.
  template <class Device>
  void transform_charge(Device& device, const double* tables, int z_block, Range rings,
                        const std::vector<const double*>& densities, double* spectrum) const;
  /// In a torus, the first block also gives the `zonal` potential over r. The potential is filtered
  /// for a step of `dt`, unless that is 0.
  template <class Device>
  void solve(Device& device, const double* tables, int block, bool along_z,
             const std::vector<const double*>& spectra, double* waves, double* sums,
             double* zonal = nullptr, double dt = 0) const;
  template <class Device>
  void make_flow(Device& device, const double* tables, int z_block, Range rings, int level,
                 bool along_z, const std::vector<const double*>& waves, double* flow) const;
  template <class Device>
  void make_potential(Device& device, const double* tables, int z_block,
                      const std::vector<const double*>& waves, double* potential) const;

 private:
  struct Transforms {
    FftBatch forward;
    FftBatch backward;
  };
  /// Where each lies in the tables.
  struct Offsets {
    std::size_t areas, field, zonal_field, slopes, along_theta, along_z, zonal_coupling, twists;
    std::vector<std::size_t> gyroaverages, equilibria;
  };

  void tabulate();
  ByAngle order_of_charge(int z_block, Range rings) const;
  /// With the rings that the slopes along r reach.
  ByAngle order_of_pairs(int z_block, Range rings) const;
  std::int64_t layer_step(int block) const;
  /// Returns, in scratch, `part` of the waves paired with its slope in theta, at the nodes of
  /// `order`. It is gyroaveraged for any `level`.
  template <class Device>
  const double* pairs_of(Device& device, const double* tables, int z_block, const ByAngle& order,
                         int part, std::optional<int> level,
                         const std::vector<const double*>& waves) const;
  template <class Device>
  void gyroaverage(Device& device, const double* tables, int z_block, int level,
                   double* spectrum) const;

  template <class Device>
  void divide_by_volume(Device& device, const ByAngle& order, double* charge,
                        double* spectrum) const;

  PolarProblem problem_;
  std::vector<Range> z_blocks_;
  bool suits_cpus_;
  std::vector<Range> rings_;
  std::vector<Range> waves_;
  std::size_t most_pairs_ = 0;
  std::vector<double> tables_;
  Offsets at_{};
  /// These three by the transforms in a batch.
  std::map<int, FftBatch> to_waves_;
  std::map<int, FftBatch> to_charge_;
  std::map<int, FftBatch> to_pairs_;
  std::map<int, Transforms> in_z_;  ///< By the waves of a block.
};

}  // namespace vlasta::inline codelets
