#include "solver/io/array_shape.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace vlasta::inline io {
namespace {

/// 1 MiB: a piece stays in the processor's cache, and a chunk in that of a reader with HDF5's
/// default settings.
constexpr hsize_t chunk_values = 1 << 17;
/// With one fast axis, tiles cut that axis itself.
constexpr hsize_t lone_axis_columns = 32;

hdf5::Extents extents_of(const ArrayLayout& layout) {
  hdf5::Extents extents;
  for (const Coordinate& axis : layout.slow_axes) extents.push_back(axis.nodes.size());
  for (const Coordinate& axis : layout.fast_axes) extents.push_back(axis.nodes.size());
  return extents;
}

}  // namespace

/// Consecutive flattened indices of some axes that form a box of those axes.
struct ArrayShape::Run {
  Range indices;
  hdf5::Extents start;
  hdf5::Extents count;
};

ArrayShape::ArrayShape(const ArrayLayout& layout)
    : ArrayShape(extents_of(layout), static_cast<int>(layout.slow_axes.size())) {
  if (!layout.is_contiguous) return;
  is_contiguous_ = true;
  std::ranges::fill(chunk_, 1);
  fill_chunk({0, fast().end}, chunk_values);
}

ArrayShape::ArrayShape(hdf5::Extents extents, int slow_axes)
    : extents_(std::move(extents)), slow_axes_(slow_axes), chunk_(extents_.size(), 1) {
  if (slow().size() < 0 || fast().size() < 0) throw std::invalid_argument("wrong number of axes");
  if (rows().empty() || columns().empty()) return;
  if (slow().empty() || fast().empty()) {
    fill_chunk(slow().empty() ? fast() : slow(), chunk_values);
    return;
  }
  chunk_.back() = std::min(extents_.back(), fast().size() == 1 ? lone_axis_columns : chunk_values);
  fill_chunk(slow(), chunk_values / chunk_.back());
}

void ArrayShape::fill_chunk(Range axes, hsize_t values) {
  for (int axis = axes.end - 1; axis >= axes.begin && values > 1; --axis) {
    chunk_[axis] = divide_up(extents_[axis], divide_up(extents_[axis], values));
    values /= extents_[axis];
  }
}

int ArrayShape::points(Range axes) const {
  hsize_t points = 1;
  for (int axis = axes.begin; axis < axes.end; ++axis) points *= extents_[axis];
  return static_cast<int>(points);
}

Range ArrayShape::rows() const { return {0, points(slow())}; }

Range ArrayShape::columns() const { return {0, points(fast())}; }

hdf5::Extents ArrayShape::chunk() const {
  return !is_contiguous_ && rows().size() > 1 && columns().size() > 1 ? chunk_ : hdf5::Extents{};
}

std::vector<ArrayShape::Run> ArrayShape::cut(Range indices, Range axes) const {
  std::vector<Run> runs;
  for (int first = indices.begin; first < indices.end; first = runs.back().indices.end) {
    Run run{{}, hdf5::Extents(axes.size()), hdf5::Extents(axes.size(), 1)};
    hsize_t rest = first;
    hsize_t size = 1;
    bool whole_so_far = true;  // The box takes more of an axis only with all of the faster ones.
    for (int axis = axes.end - 1; axis >= axes.begin; --axis) {
      const hsize_t at = run.start[axis - axes.begin] = rest % extents_[axis];
      rest /= extents_[axis];
      if (!whole_so_far) continue;
      const hsize_t count = run.count[axis - axes.begin] = std::min(
          {extents_[axis] - at, chunk_[axis] - at % chunk_[axis], (indices.end - first) / size});
      size *= count;
      whole_so_far = count == extents_[axis];
    }
    run.indices = {first, first + static_cast<int>(size)};
    runs.push_back(std::move(run));
  }
  return runs;
}

void ArrayShape::for_each_piece(Range rows, Range columns,
                                const std::function<void(const Piece&)>& visit) const {
  if (rows.empty() || columns.empty()) return;
  if (rows.overlap(this->rows()) != rows || columns.overlap(this->columns()) != columns) {
    throw std::logic_error("a patch reaches outside its array");
  }
  const std::vector<Run> column_runs = cut(columns, fast());
  for (const Run& down : cut(rows, slow())) {
    for (const Run& across : column_runs) {
      Piece piece{down.indices, across.indices, down.start, down.count};
      piece.start.insert(piece.start.end(), across.start.begin(), across.start.end());
      piece.count.insert(piece.count.end(), across.count.begin(), across.count.end());
      visit(piece);
    }
  }
}

}  // namespace vlasta::inline io
