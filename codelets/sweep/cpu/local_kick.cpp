#include "codelets/sweep/cpu/local_kick.hpp"

#include <algorithm>
#include <array>

#include "codelets/common/simd.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int most_rows = 4;
constexpr int most_taps = max_taps + 1;
/// The ring, the rows that a periodic axis needs again at its end, and a row of zeros.
constexpr int slot_count = most_rows + most_taps + most_taps + 1;

template <class Real>
struct RowBatch {
  const Real* sources[most_rows + most_taps - 1];
  Line<Real> targets[most_rows];
};

template <int Taps, int Rows, class Real>
void combine_rows(const LaneGroup<Real>& group, const RowBatch<Real>& rows, int nodes,
                  Lookahead<Real>& shared) {
  with_simd<Real>([&, nodes]<class Vector>() {
    const RowBatch<Real> batch = rows;
    Lookahead<Real> ahead = shared;
    for (int node = 0; node < nodes; ++node) {
      group.template apply<Taps, Rows, Vector>(
          [&](int row) { return node_of(batch.sources[row], node); },
          [&](int row) { return batch.targets[row][node]; }, false);
      ahead.cover(Rows * lane_block_of<Real>);
    }
    shared = ahead;
  });
}

template <class Real>
void sum_nodes(const Real* row, int nodes, Real* sum) {
  with_simd<Real>([=]<class Vector>() {
    Lanes<Vector> total{};
    for (int node = 0; node < nodes; ++node)
      total = total + Lanes<Vector>::load_from(node_of(row, node));
    total.store_to(sum);
  });
}

template <class Real>
std::ptrdiff_t slot_size_of(const Sweep& sweep) {
  return std::ptrdiff_t{sweep.axes[0].points | 1} * lane_block_of<Real>;
}

}  // namespace

template <class Real>
std::size_t LocalKick<Real>::scratch_size(const Sweep& sweep) {
  if (sweep.dimensions < 2) return 0;
  return slot_count * slot_size_of<double>(sweep) + std::size_t{lane_block} * sweep.axes[1].points +
         2 * Scratch::slack;
}

template <class Real>
LocalKick<Real>::LocalKick(const Sweep& sweep, const PointTable<Real>& table,
                           LineBlock<Real>& block, Forecast<Real>& forecast, Scratch& scratch)
    : sweep_(sweep),
      table_(table),
      block_(block),
      forecast_(forecast),
      slot_size_(sweep.dimensions < 2 ? 0 : slot_size_of<Real>(sweep)),
      slots_(scratch.take<Real>(slot_count * slot_size_)),
      row_sums_(scratch.take<Real>(
          sweep.dimensions < 2 ? 0 : std::size_t{lane_block_of<Real>} * sweep.axes[1].points)) {
  std::fill_n(slots_, slot_size_, Real{});
}

template <class Real>
bool LocalKick<Real>::suits(const LaneStencils<Real>& along_vy) const {
  const LaneGroup<Real>& group = along_vy.groups().front();
  return along_vy.groups().size() == 1 && group.offset <= 0 && group.offset + group.taps > 0 &&
         sweep_.axes[1].points >= group.taps;
}

template <class Real>
void LocalKick<Real>::shift(int plane, int first_item, const LaneStencils<Real>& along_vx,
                            const LaneStencils<Real>& along_vy, double* outflow) {
  const SweptAxis& vy = sweep_.axes[1];
  const int nodes = sweep_.axes[0].points;
  const LaneGroup<Real>& group = along_vy.groups().front();
  const int unroll = std::min(sweep_.shape.cpu_unroll, most_rows);
  const int ring = unroll + group.taps - 1;
  const int first_source = vy.kept.begin + group.offset;
  const int end_source = vy.kept.end + group.offset + group.taps - 1;
  const auto first_point = [&](int row) { return (plane * vy.points + row) * nodes; };
  const auto line_of = [&](int row) { return table_.line(first_point(row), 1, first_item); };

  const auto slot_of = [&](int row) {
    if (!vy.periodic && (row < 0 || row >= vy.points)) return slots_;
    return slots_ + slot_size_ * (1 + (row < vy.points ? (row - first_source) % ring
                                                       : ring + row - vy.points));
  };
  const auto fill_slot = [&](int row) {
    Real* slot = slot_of(row);
    if (slot == slots_) return;
    const bool is_real = row >= 0 && row < vy.points;
    const bool counts = outflow != nullptr && is_real && sweep_.counts_outflow(0, first_point(row));
    block_.shift_into(0, line_of(wrap(row, vy.points)), slot, along_vx, counts ? outflow : nullptr);
    if (vy.spills() && (row < group.taps || row >= vy.points - group.taps))
      sum_nodes(slot, nodes, node_of(row_sums_, row));
  };

  for (int row = vy.points; row < end_source; ++row) fill_slot(row);
  int filled = first_source;
  for (int first = vy.kept.begin, count = 0; first < vy.kept.end; first += count) {
    count = first + unroll <= vy.kept.end ? unroll : 1;
    const int needed = std::min(first + count + group.offset + group.taps - 1, vy.points);
    const int next_rows = std::min(unroll, sweep_.lines(0) - plane * vy.points - needed);
    for (int row = 0; row < next_rows; ++row)
      forecast_.add(line_of(needed + row), nodes, lane_block_of<Real>);
    block_.ahead = forecast_.take(3);
    for (; filled < needed; ++filled) fill_slot(filled);

    RowBatch<Real> batch{};
    for (int row = 0; row < count + group.taps - 1; ++row)
      batch.sources[row] = slot_of(first + group.offset + row);
    for (int row = 0; row < count; ++row) batch.targets[row] = line_of(first + row);
    with_group_taps(group.taps, [&]<int Taps>() {
      with_unroll(count,
                  [&]<int Rows>() { combine_rows<Taps, Rows>(group, batch, nodes, block_.ahead); });
    });
  }
  if (outflow != nullptr && sweep_.counts_outflow(1, first_point(0)))
    extend_block(vy, group, {}, row_sums_, outflow);
}

template class LocalKick<double>;
template class LocalKick<float>;

}  // namespace vlasta::inline codelets
