#include "codelets/fft/blocked_poisson.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace vlasta::inline codelets {
namespace {

bool has_small_factors(std::int64_t length) {
  for (const int prime : {2, 3, 5, 7}) {
    while (length % prime == 0) length /= prime;
  }
  return length == 1;
}

/// exp(-2 pi i turns / of).
std::complex<double> root_of_unity(std::int64_t turns, std::int64_t of) {
  const std::int64_t least = turns % of - (2 * (turns % of) > of ? of : 0);
  return std::polar(1.0,
                    -2 * std::numbers::pi * static_cast<double>(least) / static_cast<double>(of));
}

/// Without the standard product's care for infinities, which keeps loops scalar.
std::complex<double> times(std::complex<double> left, std::complex<double> right) {
  return {left.real() * right.real() - left.imag() * right.imag(),
          left.real() * right.imag() + left.imag() * right.real()};
}

double* parts_of(std::complex<double>* values) { return reinterpret_cast<double*>(values); }
std::complex<double>* pairs_in(double* values) {
  return reinterpret_cast<std::complex<double>*>(values);
}
const std::complex<double>* pairs_in(const double* values) {
  return reinterpret_cast<const std::complex<double>*>(values);
}

}  // namespace

struct BlockedPoisson::Shape {
  explicit Shape(const PeriodicBox& box) {
    for (int axis = box.dimensions - 1; axis >= 0; --axis) {
      if (box.points[axis] > 1) row_extents.push_back(box.points[axis]);
    }
    const std::int64_t points = box.size();
    is_folded = row_extents.size() < 2;
    if (!is_folded) {
      rows = row_extents.front();
      columns = static_cast<int>(points / rows);
      row_extents.erase(row_extents.begin());
      return;
    }
    columns = static_cast<int>(std::sqrt(points));
    if (has_small_factors(points)) {
      while (points % columns != 0) --columns;
      rows = static_cast<int>(points / columns);
    } else {
      columns = static_cast<int>(std::bit_ceil<unsigned>(columns));
      rows =
          static_cast<int>(round_up<std::int64_t>(divide_up<std::int64_t>(2 * points, columns), 2));
      while (!has_small_factors(rows)) rows += 2;
    }
    row_extents = {columns};
  }

  std::vector<int> row_extents;  ///< Slowest first.
  int rows = 1;
  int columns = 1;
  bool is_folded = false;
};

BlockedPoisson::BlockedPoisson(const PeriodicBox& box, const Shape& shape)
    : box_(box),
      rows_(shape.rows),
      columns_(shape.columns),
      width_(std::clamp(columns_ / 32, 1, 16)),
      columns_forward_({FftKind::real_forward, {rows_}, width_, {1, width_}, {1, width_}}),
      columns_backward_({FftKind::real_backward, {rows_}, width_, {1, width_}, {1, width_}}),
      row_forward_({FftKind::forward, shape.row_extents, 1, {columns_}, {columns_}}),
      row_backward_({FftKind::backward, shape.row_extents, 1, {columns_}, {columns_}}) {
  if (!shape.is_folded) return;
  for (int row = 0; row < rows_; ++row) coarse_roots_.push_back(root_of_unity(row, rows_));
  for (int column = 0; column < columns_; ++column)
    fine_roots_.push_back(root_of_unity(column, std::int64_t{rows_} * columns_));
}

BlockedPoisson::BlockedPoisson(const PeriodicBox& box, const std::vector<std::vector<int>>& modes)
    : BlockedPoisson(box, Shape(box)) {
  for (const std::vector<int>& mode : modes) modes_.push_back(tabulate(mode));
}

/// A padded spectrum does not hold the box's own waves, so the modes are summed directly.
BlockedPoisson::Mode BlockedPoisson::tabulate(const std::vector<int>& mode) const {
  const auto wave_at = [&](std::int64_t point) {
    Complex wave = 1;
    for (int axis = 0; axis < box_.dimensions; point /= box_.points[axis++]) {
      const int points = box_.points[axis];
      wave *= root_of_unity(point % points * wrap(mode[axis], points), points);
    }
    return wave;
  };
  double squared = 0;
  for (int axis = 0; axis < box_.dimensions; ++axis)
    squared += std::pow(box_.wavenumber(axis, wrap(mode[axis], box_.points[axis])), 2);
  Mode table{squared > 0 ? 1 / (squared * static_cast<double>(box_.size())) : 0, {}, {}};
  for (std::int64_t point = 0; point < box_.size(); point += columns_)
    table.of_rows.push_back(wave_at(point));
  for (int column = 0; column < panels() * width_; ++column)
    table.of_columns.push_back(wave_at(column));
  return table;
}

std::size_t BlockedPoisson::scratch_size() const {
  return std::max(8UL * columns_, (rows_ + 2UL * wave_rows()) * width_) + 4 * Scratch::slack;
}

template <class Visit>
void BlockedPoisson::for_each_run(int panel, std::int64_t end, const Visit& visit) const {
  const int width = std::min(width_, columns_ - panel * width_);
  std::size_t in_panel = 0;
  for (std::int64_t point = 1L * panel * width_; point < end; point += columns_, in_panel += width_)
    visit(in_panel, point, std::min<std::int64_t>(width, end - point));
}

void BlockedPoisson::visit_spectra(int arrays, Range panels, Range rows,
                                   const VisitRun& visit) const {
  for (int array = 0; array < arrays; ++array) {
    for (int panel = panels.begin; panel < panels.end; ++panel)
      visit(panel_at(array, panel) + 2UL * rows.begin * width_, 2UL * rows.size() * width_);
  }
}

void BlockedPoisson::visit_modes(Range panels, const VisitRun& visit) const {
  if (!modes_.empty()) visit(modes_at(panels.begin), modes_at(panels.end) - modes_at(panels.begin));
}

void BlockedPoisson::visit_field(Range panels, const VisitRun& visit) const {
  const std::int64_t points = box_.size();
  const Range own = Range{panels.begin * width_, panels.end * width_}.overlap({0, columns_});
  for (int array = 0; array < arrays(); ++array) {
    for (std::int64_t point = own.begin; point < points; point += columns_)
      visit(array * points + point, std::min<std::int64_t>(own.size(), points - point));
  }
  if (panels.contains(0) && !modes_.empty()) visit(arrays() * points, 2 * modes_.size());
}

std::vector<double> BlockedPoisson::response(const PoissonKernel& whole) const {
  std::vector<double> memory(std::max(PoissonKernel::scratch_size(box_), scratch_size()) +
                             std::size_t{1} * rows_ * width_ + Scratch::slack);
  Cpu device{memory};
  const std::int64_t points = box_.size();
  std::vector<double> charge(points);
  charge[0] = 1;
  std::vector<double> field(whole.field_size());
  whole.solve(device, {charge.data()}, {}, whole.mode_table().data(), field.data());

  const std::int64_t padded = std::int64_t{rows_} * columns_;
  std::vector<double> spectrum(panel_at(1, 0));
  std::vector<double> table(response_size());
  Scratch scratch(memory);
  double* values = scratch.take(std::size_t{1} * rows_ * width_);
  auto* twiddles = scratch.take<Complex>(columns_);
  auto* line = scratch.take<Complex>(columns_);
  for (int array = 0; array < arrays(); ++array) {
    for (int panel = 0; panel < panels(); ++panel) {
      for_each_run(panel, padded, [&](std::size_t at, std::int64_t first, std::int64_t count) {
        for (std::int64_t point = first; point < first + count; ++point) {
          // The last points stand for the distances below 0. Those in between are never used.
          const std::int64_t distance = point < points ? point : point - padded + points;
          values[at++] =
              distance < 0 ? 0 : field[array * points + distance] / static_cast<double>(padded);
        }
      });
      columns_forward_.run(device, values, &spectrum[panel_at(0, panel)]);
    }
    for (int row = 0; row < wave_rows(); ++row) {
      transform_row(device, row, spectrum.data(), twiddles, line,
                    pairs_in(table.data()) + (std::size_t{1} * row * arrays() + array) * columns_);
    }
  }
  return table;
}

void BlockedPoisson::transform_charge(Cpu& device, Range panels,
                                      const std::vector<const double*>& densities,
                                      std::span<const double> weights, double* spectra) const {
  const std::size_t size = std::size_t{1} * rows_ * width_;
  Scratch scratch(device.scratch);
  double* charge = scratch.take(size);
  auto* sums = scratch.take<Complex>(width_);
  for (int panel = panels.begin; panel < panels.end; ++panel) {
    std::fill_n(charge, size, 0.0);
    for (std::size_t species = 0; species < densities.size(); ++species) {
      const double* density = densities[species];
      // A constant has no field, but its rounding would have one.
      const double level = density[0];
      const double weight = weights[species];
      for_each_run(panel, box_.size(), [&](std::size_t at, std::int64_t first, std::int64_t count) {
        for (std::int64_t index = 0; index < count; ++index)
          charge[at + index] += weight * (density[first + index] - level);
      });
    }
    for (Complex* amplitude = pairs_in(spectra + modes_at(panel)); const Mode& mode : modes_) {
      std::fill_n(sums, width_, 0.0);
      for (const double* row = charge; const Complex wave : mode.of_rows) {
        for (int column = 0; column < width_; ++column) sums[column] += *row++ * wave;
      }
      *amplitude = 0;
      for (int column = 0; column < width_; ++column)
        *amplitude += mode.green * sums[column] * mode.of_columns[panel * width_ + column];
      ++amplitude;
    }
    columns_forward_.run(device, charge, spectra + panel_at(0, panel));
  }
}

void BlockedPoisson::transform_row(Cpu& device, int row, const double* spectra, Complex* twiddles,
                                   Complex* line, Complex* waves) const {
  for (int panel = 0, first = 0; first < columns_; ++panel, first += width_) {
    std::copy_n(pairs_in(spectra + panel_at(0, panel)) + 1L * row * width_,
                std::min(width_, columns_ - first), line + first);
  }
  // The power, row * column, has a digit for each table.
  const std::div_t step = std::div(row, columns_);
  for (int column = 0, coarse = 0, fine = 0; column < std::ssize(fine_roots_); ++column) {
    twiddles[column] = times(coarse_roots_[coarse], fine_roots_[fine]);
    line[column] = times(line[column], twiddles[column]);
    const bool carries = fine + step.rem >= columns_;
    coarse += step.quot + (carries ? 1 : 0);
    fine += step.rem - (carries ? columns_ : 0);
  }
  row_forward_.run(device, parts_of(line), parts_of(waves));
}

void BlockedPoisson::convolve(Cpu& device, Range rows, const double* response,
                              double* spectra) const {
  Scratch scratch(device.scratch);
  auto* twiddles = scratch.take<Complex>(columns_);
  auto* line = scratch.take<Complex>(columns_);
  auto* charge = scratch.take<Complex>(columns_);
  auto* waves = scratch.take<Complex>(columns_);
  const Complex* green = pairs_in(response) + std::size_t{1} * rows.begin * arrays() * columns_;
  for (int row = rows.begin; row < rows.end; ++row) {
    transform_row(device, row, spectra, twiddles, line, charge);
    for (int array = 0; array < arrays(); ++array, green += columns_) {
      std::transform(charge, charge + columns_, green, waves,
                     [](Complex left, Complex right) { return times(left, right); });
      row_backward_.run(device, parts_of(waves), parts_of(line));
      for (int column = 0; column < std::ssize(fine_roots_); ++column)
        line[column] = times(line[column], std::conj(twiddles[column]));
      for (int panel = 0, first = 0; first < columns_; ++panel, first += width_) {
        std::copy_n(line + first, std::min(width_, columns_ - first),
                    pairs_in(spectra + panel_at(array, panel)) + 1L * row * width_);
      }
    }
  }
}

void BlockedPoisson::make_field(Cpu& device, Range panels, const double* spectra,
                                double* field) const {
  Scratch scratch(device.scratch);
  double* waves = scratch.take(panel_at(0, 1));
  double* values = scratch.take(std::size_t{1} * rows_ * width_);
  for (int array = 0; array < arrays(); ++array, field += box_.size()) {
    for (int panel = panels.begin; panel < panels.end; ++panel) {
      std::copy_n(spectra + panel_at(array, panel), panel_at(0, 1), waves);
      columns_backward_.run(device, waves, values);
      for_each_run(panel, box_.size(), [&](std::size_t at, std::int64_t first, std::int64_t count) {
        std::copy_n(values + at, count, field + first);
      });
    }
  }
  for (std::size_t part = 0; panels.contains(0) && part < 2 * modes_.size(); ++part) {
    field[part] = 0;
    for (int panel = 0; panel < this->panels(); ++panel)
      field[part] += spectra[modes_at(panel) + part];
  }
}

}  // namespace vlasta::inline codelets
