#pragma once

#include <cstdint>

#include "codelets/bracket/waves.hpp"

namespace vlasta::inline codelets {

/// The differences along a flux tube reach so many nodes to each side.
inline constexpr int line_reach = 3;
inline constexpr int line_taps = 2 * line_reach + 1;
/// The nodes of v, or of the slab's z, whose sums a kernel keeps in registers at once.
inline constexpr int v_at_once = 4;
inline constexpr int z_at_once = 8;

/// What depends on v alone.
template <class Real>
struct VelocityNode {
  Real v;
  Real share;  ///< Of the Maxwellian.
  /// The rates at which collisions alone would relax v and, with a RingPoint's part, the energy.
  Real flow_shape;
  Real heat_shape;
};

/// A column of a few rows of two matrices over v: the mirror force's ∂v, and the absorber.
template <class Real>
struct alignas(16) VelocityCoupling {
  Real mirror[v_at_once];
  Real absorber[v_at_once];
};

/// What depends on the species, μ and z alone.
template <class Real>
struct RingPoint {
  Real streaming[line_taps];  ///< Times v and h at the nodes around, the rate of streaming.
  /// The dissipation along the line is Δᵀ c Δ h, with third differences Δ. These are c for the four
  /// that hold this node.
  Real damper[line_reach + 1];
  Real mirror;
  Real mu_b;
  Real share;  ///< Of the Maxwellian.

  Real speed;
  Real charge_density;
  Real charge_over_temperature;
  Real temperature_over_charge;
  Real density_gradient;
  Real temperature_gradient;

  Real collisions;
  Real larmor_squared;
  Real heat_shape;
  Real flow_scale;  ///< These make collisions keep the momentum and the energy to rounding.
  Real heat_scale;
};

/// A table that has a plane of waves for each of some rows. Each wave's value is there twice, so
/// that it multiplies amplitudes as plain numbers.
struct PlaneTable {
  std::int64_t first = 0;
  std::int64_t plane_size = 0;

  VLASTA_FORMULA std::int64_t at(int row = 0) const { return first + row * plane_size; }
};

/// The state is g / F, which keeps its size however far out in v and μ the grid goes. It has a
/// WavePlane for each (ring, z, v), with v fastest. A ring is a node of μ of a species, and z is
/// the coordinate along the field line.
struct TubeGrid {
  WavePlane plane;
  int z_points = 1;
  int v_points = 1;
  int mu_points = 1;
  int species = 1;
  int potentials = 1;
  Precision precision = Precision::float64;
  /// Nothing then depends on z, and the derivative along it is spectral.
  bool is_uniform = true;
  bool has_collisions = false;
  /// The wave (i, j) goes on past the end of z as (i + j `twist`, j).
  int twist = 0;
  bool is_periodic = true;  ///< Otherwise h is 0 past the ends, unless ky is or a twist links them.

  // Where the tables lie in their one array. These are in the precision of the state:
  std::int64_t nodes_at = 0;         ///< VelocityNodes.
  std::int64_t rings_at = 0;         ///< RingPoints, by `table_row`.
  std::int64_t couplings_at = 0;     ///< VelocityCouplings, by block of v, and v.
  std::int64_t v_diffusion_at = 0;   ///< Of collisions: a matrix over v,
  std::int64_t mu_diffusion_at = 0;  ///< and one over μ for each z.
  std::int64_t derivative_at = 0;  ///< If uniform: entry z_points + z − s weighs node s at node z.
  // These are doubles:
  std::int64_t speeds_at = 0;      ///< By ring and v.
  std::int64_t maxwellian_at = 0;  ///< By `table_row` and v.
  std::int64_t volumes_at = 0;     ///< Each z's share of a mean.
  PlaneTable j0 = {};              ///< By `table_row`.
  PlaneTable j1 = {};              ///< The same, times the perpendicular speed.
  PlaneTable ones = {};
  PlaneTable ky = {};
  PlaneTable damping = {};     ///< The hyperviscosity's rate.
  PlaneTable absorption = {};  ///< The absorber's strength, over a species' speed.
  // By `table_z`:
  PlaneTable k_squared = {};
  PlaneTable curvature_drift = {};
  PlaneTable gradient_drift = {};
  PlaneTable response = {};  ///< φ over the charge.
  PlaneTable zonal = {};     ///< Each z's weight in what the charge gains where ky is 0.
  PlaneTable ampere = {};    ///< A over the current.
  /// By species, and the `line_reach` more third differences than z: a factor on the damper.
  PlaneTable damper = {};

  VLASTA_FORMULA int rings() const { return species * mu_points; }
  VLASTA_FORMULA int groups() const { return z_points * rings(); }
  VLASTA_FORMULA int first_plane(int z, int ring) const { return (ring * z_points + z) * v_points; }
  VLASTA_FORMULA int v_blocks() const { return divide_up(v_points, v_at_once); }
  VLASTA_FORMULA int table_points() const { return is_uniform ? 1 : z_points; }
  VLASTA_FORMULA int table_z(int z) const { return is_uniform ? 0 : z; }
  VLASTA_FORMULA int table_row(int z, int ring) const { return ring * table_points() + table_z(z); }
  BracketShape bracket() const { return {plane, v_points, potentials, precision}; }

  /// The wave that goes on from `wave` past the end of z, or with a `direction` of -1 before its
  /// start. Negative if there is none.
  VLASTA_FORMULA int linked(int wave, int direction) const {
    const int y = plane.mode_y(wave);
    if (is_periodic || y == 0) return wave;
    const int x = plane.mode_x(wave) + direction * twist * y;
    return twist != 0 && plane.holds(x, y) ? plane.wave_of(x, y) : -1;
  }
};

/// A species' integrals over v and μ, each with a row for each z. The first four are those of J0 g
/// times 1, v, E − 3/2 and v (E − 3/2). The last two are those of g² / F and of h / F times the
/// rate at which it is dissipated, for the real and the imaginary part apart.
enum TubeMoment {
  tube_density,
  tube_flow,
  tube_heat,
  tube_heat_flow,
  tube_square,
  tube_loss,
  tube_moments
};

}  // namespace vlasta::inline codelets
