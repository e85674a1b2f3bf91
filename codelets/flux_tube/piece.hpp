#pragma once

#include "codelets/flux_tube/stage.hpp"

namespace vlasta::inline codelets {

// The bodies of a stage are written once, for a type `Lanes`: one wave on a GPU, and a vector of
// adjacent ones on a CPU. Its `Value` holds complex amplitudes, and its `Factor` real numbers.

template <class Real>
struct OneWave {
  using Value = AmplitudeOf<Real>;
  using Factor = Real;
  static constexpr int columns = 2;

  template <class Stored>
  static VLASTA_FORMULA Value get(const Stored* at) {
    return amplitudes(at)->template as<Real>();
  }
  template <class Stored>
  static VLASTA_FORMULA void put(Stored* at, const Value& value) {
    *amplitudes(at) = value.template as<Stored>();
  }
  static VLASTA_FORMULA Factor factor(const double* at) { return static_cast<Real>(*at); }
  static VLASTA_FORMULA Value times_i(const Value& value) { return {-value.imag, value.real}; }
  /// Of the real parts, and of the imaginary ones.
  static VLASTA_FORMULA Value product(const Value& left, const Value& right) {
    return {left.real * right.real, left.imag * right.imag};
  }
  static VLASTA_FORMULA void expect(const Real* /*at*/) {}
};

/// J0 φ and J0 A times a species' speed, of which ψ is made at each v.
template <class Value>
struct RingField {
  Value phi;
  Value parallel;

  template <class Real>
  VLASTA_FORMULA Value psi(Real v) const {
    return phi - v * parallel;
  }
};

/// What the bodies of a stage share: some columns of some groups that lie in one tile. All pointers
/// are to the first of those columns.
template <class Real>
struct StagePiece {
  TubeGrid grid;
  const double* tables;
  int first_column;  ///< Of the plane.
  int columns;
  const double* field;
  std::int64_t field_stride;
  std::int64_t stride;  ///< Of the tiles.
  Range rings;          ///< Those of the panel.
  int first_group;
  std::int64_t pitch;  ///< Of the scratch.
  Real* h;
  Real* shared;
  Real* sums;

  VLASTA_FORMULA int z_of(int row) const { return (first_group + row) % grid.z_points; }
  VLASTA_FORMULA int ring_of(int row) const { return (first_group + row) / grid.z_points; }

  template <class Entry>
  VLASTA_FORMULA const Entry* list(std::int64_t at) const {
    return reinterpret_cast<const Entry*>(tables + at);
  }
  VLASTA_FORMULA const VelocityNode<Real>& node(int v) const {
    return list<VelocityNode<Real>>(grid.nodes_at)[v];
  }
  VLASTA_FORMULA const RingPoint<Real>& point(int z, int ring) const {
    return list<RingPoint<Real>>(grid.rings_at)[grid.table_row(z, ring)];
  }
  template <class Lanes>
  VLASTA_FORMULA typename Lanes::Factor factor(const PlaneTable& table, int row, int column) const {
    return Lanes::factor(tables + table.at(row) + first_column + column);
  }
  template <class Lanes>
  VLASTA_FORMULA RingField<typename Lanes::Value> ring_field(int z, int ring, int column) const {
    const auto j0 = factor<Lanes>(grid.j0, grid.table_row(z, ring), column);
    const double* phi = field + z * field_stride + column;
    if (grid.potentials == 1) return {j0 * Lanes::get(phi), typename Lanes::Value{}};
    return {j0 * Lanes::get(phi),
            (point(z, ring).speed * j0) * Lanes::get(phi + grid.z_points * field_stride)};
  }

  /// The first v of a row of h. Along a flux tube, z may lie up to `line_reach` past either end.
  VLASTA_FORMULA std::int64_t h_at(int z, int ring) const {
    const int ghosts = grid.is_uniform ? 0 : line_reach;
    return ((ring - rings.begin) * StagePanel::h_points(grid) + z + ghosts) * grid.v_points * pitch;
  }
  /// The first of the three moments that collisions give back.
  VLASTA_FORMULA Real* restored(int z, int ring) const {
    return shared + 3 * ((ring - rings.begin) / grid.mu_points * grid.z_points + z) * pitch;
  }
  VLASTA_FORMULA Real* sums_of(int z, int ring) const {
    return sums + ((ring - rings.begin) * grid.z_points + z) * tube_moments * pitch;
  }
  VLASTA_FORMULA Range nodes_of(Range v_blocks) const {
    return {v_blocks.begin * v_at_once, smaller(v_blocks.end * v_at_once, grid.v_points)};
  }
};

}  // namespace vlasta::inline codelets
