#pragma once

#include <cstdint>

#include "codelets/bracket/waves.hpp"

namespace vlasta::inline codelets {

/// What depends on v and μ alone.
struct VelocityNode {
  double v;
  double heat;   ///< v²/2 + μ − 3/2
  double share;  ///< F dv dμ
  double maxwellian;
};

/// The slab's state is h = g / F, which keeps its size however far out in v and μ the grid goes. It
/// has a WavePlane for each (μ, z, v), with v fastest.
struct SlabGrid {
  /// The most z whose derivatives are taken at once.
  static constexpr int z_at_once = 8;

  WavePlane plane;
  int z_points = 1;
  int v_points = 1;
  int mu_points = 1;
  double eta = 0;

  VLASTA_FORMULA int groups() const { return z_points * mu_points; }
  VLASTA_FORMULA int first_plane(int z, int mu) const { return (mu * z_points + z) * v_points; }

  // Where the tables lie in their one array. Planes have each wave's value twice, so that they
  // multiply amplitudes as plain doubles.

  /// A plane of J0 for each μ, and then one of ones.
  VLASTA_FORMULA std::int64_t j0_at(int mu) const { return std::int64_t{plane.size()} * mu; }
  /// A plane of the hyperviscosity's rates.
  VLASTA_FORMULA std::int64_t damping_at() const { return j0_at(mu_points + 1); }
  /// A plane of 1 / (τ + 1 − Γ0).
  VLASTA_FORMULA std::int64_t response_at() const { return j0_at(mu_points + 2); }
  /// A plane of what the response to the mean along z has beyond that. It is 0 unless ky is.
  VLASTA_FORMULA std::int64_t zonal_at() const { return j0_at(mu_points + 3); }
  /// Entry z_points + z − s is the weight of node s in the derivative at node z.
  VLASTA_FORMULA std::int64_t derivative_at() const { return j0_at(mu_points + 4); }
  VLASTA_FORMULA std::int64_t nodes_at() const {
    return derivative_at() + 2 * z_points + 2 * z_at_once;
  }
  VLASTA_FORMULA const VelocityNode& node(const double* tables, int v, int mu) const {
    return reinterpret_cast<const VelocityNode*>(tables + nodes_at())[mu * v_points + v];
  }

  /// The spectral derivatives at `Count` nodes from `first` on, of the line `value(z)`.
  template <int Count, class Value, class Line>
  VLASTA_FORMULA void differentiate(const double* tables, int first, const Line& value,
                                    Value (&slopes)[Count]) const {
    const double* weights = tables + derivative_at() + z_points + first;
    VLASTA_UNROLL
    for (int z = 0; z < Count; ++z) slopes[z] = Value{};
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
    for (int node = 0; node < z_points; ++node) {
      const Value own = value(node);
      VLASTA_UNROLL
      for (int z = 0; z < Count; ++z) slopes[z] += weights[z - node] * own;
    }
  }
};

/// The integrals of a block of waves over v and μ. Each has a row for each z. The first three are
/// those of J0 g times 1, v and v²/2 + μ − 3/2, and the last that of g² / F, double by double.
enum SlabMoment { slab_density, slab_flow, slab_heat, slab_square, slab_moments };

/// The field of a block of waves. Each part has a row for each z.
enum SlabField { slab_phi, slab_dy_phi, slab_dz_phi, slab_fields };

}  // namespace vlasta::inline codelets
