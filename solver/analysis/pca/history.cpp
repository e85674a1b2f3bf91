#include "solver/analysis/pca/history.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/pca/factorise.hpp"

namespace vlasta::pca {
namespace {

/// A checkpoint holds the records as lines of this length, which its chunks keep whole.
constexpr int line = 32;
/// A kept direction counts as holding at least about this share of the squares of f. Otherwise
/// rounding would choose among the empty ones, and its choice would steer later searches.
constexpr double least_share = 1e-22;

/// What is noted for one time.
struct Record {
  Matrix coefficients;
  /// For the coefficients of the frame before. Its last row is added to them all.
  Matrix map;
  /// With those coefficients and then a 1, this column gives what a sample's squared distance from
  /// the mean gains as the mean drifts.
  Matrix gain;
  double& scatter;
  double& squares;

  static int lines(const Dimensions& size) {
    return divide_up(size.samples * size.kept + (size.kept + 1) * (size.kept + 1) + 2, line);
  }
  Record(std::span<double> values, const Dimensions& size)
      : coefficients{values.data(), size.samples, size.kept},
        map{coefficients.end(), size.kept + 1, size.kept},
        gain{map.end(), size.kept + 1, 1},
        scatter(gain.end()[0]),
        squares(gain.end()[1]) {}
};

Patch<double> lines_of(std::span<double> record, int time) {
  const int lines = static_cast<int>(record.size()) / line;
  return {{time * lines, (time + 1) * lines}, {0, line}, record.data(), line};
}

/// The axes of all samples, in trial directions. The rows of `latest` have the scatter of the new
/// samples; the earlier ones have their own, and that of the drift of their mean.
PrincipalAxes axes_of_all(std::span<const double> earlier_scatters, double earlier_samples,
                          const Matrix& drift, const Matrix& latest) {
  const int kept = static_cast<int>(earlier_scatters.size());
  const int rows = kept + 1 + latest.rows;
  std::vector<double> values(static_cast<std::size_t>(rows) * drift.columns);
  const Matrix stack{values.data(), rows, drift.columns};
  for (int axis = 0; axis < kept; ++axis) stack(axis, axis) = std::sqrt(earlier_scatters[axis]);
  for (int axis = 0; axis < drift.columns; ++axis)
    stack(kept, axis) = std::sqrt(earlier_samples) * drift(0, axis);
  Cpu host;
  copy(host, stack.some_rows({kept + 1, rows}), latest);
  return principal_axes(stack);
}

/// Gives `factor` the Gram matrix of `along`, taken along `axes` so that faint ones keep their
/// digits.
void factorise_along(const PrincipalAxes& axes, const Matrix& along, const Matrix& factor) {
  constexpr int rows_at_once = 256;
  Cpu host;
  const int size = along.columns;
  const Matrix directions = Matrix::over(axes.directions.data(), size, size);
  std::vector<double> values(static_cast<std::size_t>(size + rows_at_once) * size);
  const Matrix gram{values.data(), size, size};
  for (int first = 0; first < along.rows; first += rows_at_once) {
    const Matrix rows = along.some_rows({first, std::min(first + rows_at_once, along.rows)});
    const Matrix turned{gram.end(), rows.rows, size};
    multiply(host, turned, rows, transposed(directions));
    multiply(host, gram, transposed(turned), turned, 1, 1);
  }
  GramFactor(gram).write_to(gram);
  multiply(host, factor, gram, directions);
}

/// Whether the error of a Gram matrix, which is relative to its diagonal, is small along each of
/// the first axes. It is not where faint axes lie between directions that the new samples fill.
bool resolves(const PrincipalAxes& axes, int count, const Matrix& gram, double error) {
  const Matrix directions = Matrix::over(axes.directions.data(), count, gram.columns);
  for (int axis = 0; axis < count; ++axis) {
    double doubt = 0;
    for (int at = 0; at < gram.columns; ++at)
      doubt += error * gram(at, at) * directions(axis, at) * directions(axis, at);
    if (doubt > 1e-3 * axes.lengths[axis] * axes.lengths[axis]) return false;
  }
  return true;
}

}  // namespace

History::History(const Dimensions& size, int components, const std::filesystem::path& serves)
    : size_(size),
      components_(components),
      scatters_(size.kept + 1),
      record_(static_cast<std::size_t>(Record::lines(size)) * line),
      journal_(serves, static_cast<int>(record_.size())) {}

void History::add(std::span<const double> product, double scatter_of_moments,
                  const TrialSummary& summary, std::span<double> turn) {
  Cpu host;
  const int kept = size_.kept;
  const int trial = summary.gram.rows;
  const double earlier = 1.0 * times_ * size_.samples;
  const Matrix along = Matrix::over(product.data(), size_.samples, trial);
  const Record record(record_, size_);
  const Matrix& means = summary.mean_products;
  record.scatter = product.back() + scatter_of_moments;
  // The new samples lie as far to one side of the mean as the earlier ones to the other.
  record.squares = product.back() - 2 * earlier * means(0, 1) + size_.samples * means(1, 1);

  std::vector<double> held(kept);
  for (int axis = 0; axis < kept; ++axis)
    held[axis] = std::max(scatters_[axis], least_share * record.squares * (2 * kept - axis) / kept);
  const GramFactor factor(summary.gram);
  std::vector<double> values(static_cast<std::size_t>(trial) * trial);
  const Matrix latest{values.data(), trial, trial};
  factor.write_to(latest);
  PrincipalAxes axes = axes_of_all(held, earlier, summary.drift, latest);
  if (!resolves(axes, kept, summary.gram, factor.shift())) {
    factorise_along(axes, along, latest);
    axes = axes_of_all(held, earlier, summary.drift, latest);
  }
  std::copy_n(axes.directions.begin(), turn.size(), turn.begin());
  const Matrix turned{turn.data(), kept, trial};

  multiply(host, record.coefficients, along, transposed(turned));
  multiply(host, record.map.some_rows({kept, kept + 1}), summary.drift, transposed(turned));
  for (int old = 0; old < kept; ++old) {
    for (int axis = 0; axis < kept; ++axis) record.map(old, axis) = turned(axis, old);
    record.gain(old, 0) = 2 * summary.drift(0, old);
  }
  multiply(host, record.gain.some_rows({kept, kept + 1}), summary.drift, transposed(summary.drift));
  journal_.append(record_);

  for (int axis = 0; axis < kept; ++axis) scatters_[axis] = axes.lengths[axis] * axes.lengths[axis];
  scatters_[kept] += record.scatter + earlier * record.gain(kept, 0);
  ++times_;
}

void History::replay(std::span<const double> signs,
                     const std::function<void(const StoredTime&)>& visit) {
  Cpu host;
  const int kept = size_.kept;
  const Range components{0, components_};
  const Range gain{components_, components_ + 1};
  // The affine map from a time's frame to the latest, with the gain on the way as one more column.
  std::vector<double> values(static_cast<std::size_t>(2 * (kept + 1) + size_.samples) * gain.end);
  Matrix onward{values.data(), kept + 1, gain.end};
  Matrix from_earlier{onward.end(), kept + 1, gain.end};
  const Matrix mapped{from_earlier.end(), size_.samples, gain.end};
  for (int axis = 0; axis < components_; ++axis) onward(axis, axis) = signs[axis];

  const Record record(record_, size_);
  for (int time = times_ - 1; time >= 0; --time) {
    journal_.read(time, record_);
    const Matrix linear = onward.some_rows({0, kept});
    const Matrix offset = onward.some_rows({kept, kept + 1});
    copy(host, mapped, {offset.values, mapped.rows, mapped.columns, 0});
    multiply(host, mapped, record.coefficients, linear, 1, 1);
    double scatter = record.scatter;
    for (int sample = 0; sample < size_.samples; ++sample) scatter += mapped(sample, gain.begin);
    visit({time, mapped.some_columns(components), record.squares, scatter});

    multiply(host, from_earlier, record.map, linear);
    const Matrix next_offset = from_earlier.some_rows({kept, kept + 1});
    combine(host, next_offset, next_offset, 1, offset);
    combine(host, from_earlier.some_columns(gain), from_earlier.some_columns(gain), 1, record.gain);
    std::swap(onward, from_earlier);
  }
}

std::vector<ArrayLayout> History::layouts(const Dimensions& size, int times,
                                          const std::string& group) {
  return {{group + "pca_scatters",
           "along each kept direction, and in all",
           {},
           {counting("pca_scatter", size.kept + 1)}},
          {.path = group + "pca_records",
           .description = "each time's coefficients in its own frame, and the map into that frame",
           .slow_axes = {counting("pca_time", times), counting("pca_line", Record::lines(size))},
           .fast_axes = {counting("pca_value", line)},
           .only_grows = true}};
}

void History::save(ArrayWriter& checkpoint, const std::string& group) {
  const std::vector<ArrayLayout> arrays = layouts(size_, times_, group);
  checkpoint.write(arrays[0].path, whole_patch(arrays[0], scatters()));
  const int times_kept = checkpoint.rows_kept(arrays[1].path) / Record::lines(size_);
  for (int time = times_kept; time < times_; ++time) {
    journal_.read(time, record_);
    const Patch<double> lines = lines_of(record_, time);
    checkpoint.write(arrays[1].path, {lines.rows, lines.columns, lines.values, lines.stride});
  }
}

void History::restore(ArrayReader& checkpoint, int times, const std::string& group) {
  const std::vector<ArrayLayout> arrays = layouts(size_, times, group);
  read_whole(checkpoint, arrays[0], scatters_);
  for (; times_ < times; ++times_) {
    checkpoint.read(arrays[1], lines_of(record_, times_));
    journal_.append(record_);
  }
}

}  // namespace vlasta::pca
