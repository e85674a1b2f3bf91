#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <vector>

#include "codelets/common/scratch.hpp"
#include "codelets/pca/blas.hpp"
#include "codelets/pca/panel.hpp"
#include "runtime/access.hpp"

// A state is a matrix of features by samples. These multiply it, less its mean, by a thin matrix
// over one of the two sides. A product, or a part of one, has a row for each member of the other
// side, and then one more value for the sum of the squares of the state.
namespace vlasta::pca {

inline std::size_t product_size(int members, int width) {
  return static_cast<std::size_t>(members) * width + 1;
}

/// Where a matrix lies in a buffer.
struct MatrixPlace {
  std::size_t offset = 0;
  int rows = 0;
  int columns = 0;
  int stride = columns;

  Matrix in(std::span<const double> buffer) const {
    return {const_cast<double*>(buffer.data()) + offset, rows, columns, stride};
  }
};

/// The values that a CPU takes at a time stay in its second cache.
inline constexpr int cpu_panel_values = 1 << 16;

/// Adds one strip's share to a part of a product.
struct MultiplyStrip {
  static constexpr const char* name = "reduction_pca_multiply";
  Side kept;
  Side summed;
  bool keeps_features = false;
  bool sums_squares = false;
  int gpu_panel_values = 0;
  std::size_t mean_offset = 0;
  MatrixPlace factor_place;
  StripShape shape = {};
  Cell strip_origin = {};
  bool starts_part = false;

  static std::size_t scratch_size(int panel_values) {
    return 2 * std::size_t{1} * panel_values + 3 * Scratch::slack;
  }

  /// A core reads a value in about the time that it multiplies it by sixteen columns.
  double bytes() const { return shape.bytes() * (3 + factor_place.columns / 16.0); }

  template <class Device>
  void run(Device& device, Many<In> tiles, In frame, In factor, InOut part) const {
    const int most = std::is_same_v<Device, Cpu> ? cpu_panel_values : gpu_panel_values;
    const int width = factor_place.columns;
    const int square = std::min(kept.size(), static_cast<int>(std::sqrt(most)));
    const int summed_cuts = divide_up(summed.size(), most / std::max(square, width));
    const int kept_cuts = divide_up(kept.size(), most / divide_up(summed.size(), summed_cuts));

    Scratch scratch(device.scratch);
    double* const panel_room = scratch.take(most);
    double* const factor_room = scratch.take(most);
    const Matrix panel_squares{scratch.take(1), 1, 1};
    const Matrix product{part.data(), kept.size(), width};
    const Matrix squares{product.end(), 1, 1};
    if (starts_part) fill(device, squares, 0);
    for (int summed_cut = 0; summed_cut < summed_cuts; ++summed_cut) {
      const Range terms = even_part(summed.size(), summed_cuts, summed_cut);
      const Matrix right = rows_for(device, factor_place.in(factor), summed, terms, factor_room);
      for (int kept_cut = 0; kept_cut < kept_cuts; ++kept_cut) {
        const Range rows = even_part(kept.size(), kept_cuts, kept_cut);
        const Factor left = make_panel(device, tiles, frame, rows, terms, panel_room);
        multiply(device, product.some_rows(rows), left, right, 1,
                 starts_part && summed_cut == 0 ? 0 : 1);
        if (!sums_squares) continue;
        sum_squares(device, {left.matrix.values, left.matrix.end()}, panel_squares.values);
        combine(device, squares, squares, 1, panel_squares);
      }
    }
  }

  template <class Device>
  Factor make_panel(Device& device, const Many<In>& tiles, In frame, Range rows, Range terms,
                    double* room) const {
    const bool turns = kept.fast.run() > summed.fast.run();
    const Range down = turns ? terms : rows;
    const Range across = turns ? rows : terms;
    const Panel panel{.down = turns ? summed : kept,
                      .across = turns ? kept : summed,
                      .first_down = down.begin,
                      .first_across = across.begin,
                      .features_go_down = keeps_features != turns,
                      .strip_origin = strip_origin,
                      .mean = frame.data() + mean_offset,
                      .matrix = {room, down.size(), across.size()}};
    with_precision(shape.precision,
                   [&]<class Real>() { fill_panel(device, shape.of<Real>(tiles), panel); });
    return {panel.matrix, turns};
  }
};

/// Adds two parts over the same members.
struct JoinParts {
  static constexpr const char* name = "reduction_pca_join";
  int size = 0;

  double bytes() const { return 24.0 * size; }

  template <class Device>
  void run(Device& device, In term, InOut sum) const {
    const Matrix values{sum.data(), 1, size};
    combine(device, values, values, 1, Matrix::over(term.data(), 1, size));
  }
};

/// Adds parts over different members, in their order.
struct AssembleProduct {
  static constexpr const char* name = "reduction_pca_assemble";
  int members = 0;
  int width = 0;
  std::vector<Side> sides;

  double bytes() const { return 24.0 * members * width; }

  template <class Device>
  void run(Device& device, Many<In> parts, Out sum) const {
    const Matrix product{sum.data(), members, width};
    const Matrix squares{product.end(), 1, 1};
    fill(device, {sum.data(), 1, static_cast<int>(sum.size())}, 0);
    for (int index = 0; index < parts.size(); ++index) {
      const Matrix part = Matrix::over(parts[index].data(), sides[index].size(), width);
      add_rows(device, product, sides[index], part);
      combine(device, squares, squares, 1, {part.end(), 1, 1});
    }
  }
};

}  // namespace vlasta::pca
