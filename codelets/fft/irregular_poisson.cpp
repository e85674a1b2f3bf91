#include "codelets/fft/irregular_poisson.hpp"

#include <cmath>
#include <numbers>
#include <type_traits>

#include "codelets/common/scratch.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int green_taps = LinesAlongX::taps;
using Powers = std::array<double, green_taps>;

/// The integrals of t^p exp(-rate t) from 0 to 1. Each recurrence is stable in its own range.
Powers decaying_moments(double rate) {
  const double end = std::exp(-rate);
  Powers moments{};
  if (rate > green_taps) {
    moments[0] = (1 - end) / rate;
    for (int power = 1; power < green_taps; ++power)
      moments[power] = (power * moments[power - 1] - end) / rate;
    return moments;
  }
  double moment = 0;
  for (int power = 48; power > 0; --power) {
    moment = (rate * moment + end) / power;
    if (power <= green_taps) moments[power - 1] = moment;
  }
  return moments;
}

/// Lagrange's polynomials through `nodes`.
std::array<Powers, green_taps> cardinal_polynomials(const Powers& nodes) {
  std::array<Powers, green_taps> polynomials{};
  for (int tap = 0; tap < green_taps; ++tap) {
    Powers& terms = polynomials[tap] = {1};
    for (int other = 0; other < green_taps; ++other) {
      for (int power = green_taps - 1; other != tap && power >= 0; --power) {
        terms[power] = ((power > 0 ? terms[power - 1] : 0) - nodes[other] * terms[power]) /
                       (nodes[tap] - nodes[other]);
      }
    }
  }
  return polynomials;
}

/// `scale` undoes that of the transforms.
std::vector<double> tabulate_cells(const LinesAlongX& grid, double scale) {
  const std::size_t cells = grid.cells();
  const auto node = [&](int index) {
    const int inside = wrap(index, grid.points);
    return grid.nodes[inside] + grid.length * (index - inside) / grid.points;
  };
  std::vector<double> table(cells * LinesAlongX::cell_entries * grid.waves);
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const double width = node(cell + 1) - node(cell);
    std::array<Powers, 2> places{};  // Of the taps, from the cell's end and from its start.
    for (int tap = 0; tap < green_taps; ++tap) {
      places[1][tap] = (node(grid.first_tap(cell) + tap) - node(cell)) / width;
      places[0][tap] = 1 - places[1][tap];
    }
    const std::array polynomials{cardinal_polynomials(places[0]), cardinal_polynomials(places[1])};
    for (int wave = 0; wave < grid.waves; ++wave) {
      const double k = grid.wavenumbers[3L * wave];
      double* entries = &table[cells * LinesAlongX::cell_entries * wave + cell];
      entries[0] = std::exp(-k * width);
      Powers moments = decaying_moments(k * width);
      for (const int way : {0, 1}) {
        for (int power = 0; way == 1 && k == 0 && power < green_taps; ++power)
          moments[power] = node(cell) / (power + 1) + width / (power + 2);
        for (int tap = 0; tap < green_taps; ++tap) {
          double& weight = entries[(1 + way * green_taps + tap) * cells];
          for (int power = 0; power < green_taps; ++power)
            weight += scale * width * polynomials[way][tap][power] * moments[power];
        }
      }
    }
  }
  return table;
}

/// The waves of a real transform over y and z, which keeps half of those along its fastest axis.
struct TransverseWaves {
  explicit TransverseWaves(const PeriodicBox& whole)
      : box(whole), halved(whole.points[1] > 1 ? 1 : 2) {}

  int kept(int axis) const { return axis == halved ? box.points[axis] / 2 + 1 : box.points[axis]; }
  int count() const { return kept(1) * kept(2); }

  void append_wavenumbers(std::vector<double>& table) const {
    for (int wave = 0; wave < count(); ++wave) {
      std::array<double, 3> entry{std::sqrt(box.screening)};
      for (const int axis : {1, 2}) {
        const int index = axis == 1 ? wave % kept(1) : wave / kept(1);
        const int points = box.points[axis];
        const double k =
            box.lowest_wavenumber[axis] * (2 * index > points ? index - points : index);
        entry[0] = std::hypot(entry[0], k);
        entry[axis] = 2 * index == points ? 0 : k;
      }
      table.insert(table.end(), entry.begin(), entry.end());
    }
  }

  /// A wave that was not kept is the conjugate of its mirror image.
  void append_mode(std::vector<int> mode, const IrregularBox& grid,
                   std::vector<double>& table) const {
    mode.resize(max_group_axes);
    const int sign = wrap(mode[halved], box.points[halved]) < kept(halved) ? 1 : -1;
    table.push_back(wrap(sign * mode[2], box.points[2]) * kept(1) +
                    wrap(sign * mode[1], box.points[1]));
    table.push_back(sign);
    for (const bool is_real : {true, false}) {
      for (std::size_t node = 0; node < grid.nodes.size(); ++node) {
        const double phase = 2 * std::numbers::pi * mode[0] * grid.nodes[node] / grid.length;
        table.push_back((is_real ? std::cos(phase) : std::sin(phase)) * grid.weights[node] /
                        grid.length);
      }
    }
  }

  PeriodicBox box;
  int halved;
};

/// Each of `lines` neighbours in memory is transformed over y and z.
FftShape across_x(FftKind kind, const PeriodicBox& box, int lines) {
  FftShape shape{kind, {}, lines, {1, lines}, {1, lines}};
  for (const int axis : {2, 1}) {
    if (box.points[axis] > 1) shape.extents.push_back(box.points[axis]);
  }
  return shape;
}

}  // namespace

IrregularPoisson::IrregularPoisson(const IrregularBox& box,
                                   const std::vector<std::vector<int>>& modes)
    : rows_(box.box.points[1] * box.box.points[2]),
      mode_count_(static_cast<int>(modes.size())),
      tables_(box.nodes) {
  const TransverseWaves waves(box.box);
  grid_ = {box.box.dimensions,
           box.box.points[0],
           waves.count(),
           rows_ > 1 ? 2 : 1,
           !box.walls,
           box.length,
           1,
           {}};
  for (int axis = 1; axis < grid_.dimensions; ++axis)
    grid_.area *= 2 * std::numbers::pi / box.box.lowest_wavenumber[axis];
  if (box.walls) std::ranges::copy(*box.walls, grid_.walls);
  const auto append = [&](const std::vector<double>& values) {
    tables_.insert(tables_.end(), values.begin(), values.end());
  };
  append(box.weights);
  waves.append_wavenumbers(tables_);
  grid_.nodes = tables_.data();
  grid_.wavenumbers = &tables_[2UL * grid_.points];
  cells_at_ = tables_.size();
  append(tabulate_cells(grid_, 1.0 / rows_));
  modes_at_ = tables_.size();
  for (const std::vector<int>& mode : modes) waves.append_mode(mode, box, tables_);
  background_at_ = tables_.size();
  append(box.background);
  if (rows_ == 1) return;
  forward_.emplace(across_x(FftKind::real_forward, box.box, grid_.points));
  backward_.emplace(
      across_x(FftKind::real_backward, box.box, (grid_.dimensions + 1) * grid_.points));
}

std::size_t IrregularPoisson::scratch_size(const PeriodicBox& box) {
  const std::size_t spectrum = 2UL * TransverseWaves(box).count() * (box.points[0] + 1);
  return (box.size() + spectrum) * (box.dimensions + 2) + 2 * spectrum + 7 * Scratch::slack;
}

std::size_t IrregularPoisson::table_size(const PeriodicBox& box) {
  return std::size_t{LinesAlongX::cell_entries} * TransverseWaves(box).count() * box.points[0];
}

std::size_t IrregularPoisson::field_size() const {
  return (grid_.dimensions + 1) * size() + 2L * mode_count_ + (grid_.periodic ? 0 : 2);
}

void IrregularPoisson::plan(Cuda& device) {
  if constexpr (built_with_cuda) {
    if (forward_) forward_->plan(device);
    if (backward_) backward_->plan(device);
  }
}

template <class Device>
void IrregularPoisson::solve(Device& device, std::vector<const double*> densities,
                             std::vector<double> weights, const WallState& walls,
                             const double* tables, double* field) const {
  LinesAlongX grid = grid_;
  grid.nodes = tables;
  grid.weights = tables + grid.points;
  grid.wavenumbers = tables + 2L * grid.points;
  grid.cell_table = tables + cells_at_;
  grid.mode_table = tables + modes_at_;
  if (background_at_ < tables_.size()) {
    densities.push_back(tables + background_at_);
    weights.push_back(1);
  }
  const int arrays = grid.dimensions + 1;
  const int lines = grid.waves * grid.parts;
  Scratch scratch(device.scratch);
  const std::span<double> charge(scratch.take(size()), size());
  double* sums = scratch.take(2UL * lines * (grid.points + 1));
  double* spectrum = forward_ ? scratch.take(1UL * lines * grid.points) : charge.data();
  double* spectra = forward_ ? scratch.take(1UL * lines * grid.points * arrays) : field;
  double* interleaved = scratch.take(arrays * size());
  double* held = scratch.take(2);
  double* modes = field + arrays * size();
  add_in_order(device, densities, weights, charge);
  if (!grid.periodic)
    for_each(device, 1, 2, HoldWalls{{walls.potentials[0], walls.potentials[1]}, held});
  const auto transform = [&] {
    if (forward_) forward_->run(device, charge.data(), spectrum);
    for_each_team(
        device, lines, grid.points,
        SolveAlongX{grid, spectrum, walls.charges, held, sums, spectra, modes + 2L * mode_count_});
    for_each_team(device, mode_count_, grid.points, ProjectOnModes{grid, spectra, modes});
    if (!backward_) return;
    backward_->run(device, spectra, interleaved);
    for_each(device, std::int64_t{rows_} * arrays, grid.points,
             SeparateArrays{interleaved, field, grid.points, rows_, arrays});
  };
  if constexpr (std::is_same_v<Device, Cuda>) {
    replays_.at(device.index).run(device, {charge.data(), walls.charges, tables, field}, transform);
  } else {
    transform();
  }
}

template void IrregularPoisson::solve(Cpu&, std::vector<const double*>, std::vector<double>,
                                      const WallState&, const double*, double*) const;
#if VLASTA_CUDA
template void IrregularPoisson::solve(Cuda&, std::vector<const double*>, std::vector<double>,
                                      const WallState&, const double*, double*) const;
#endif

}  // namespace vlasta::inline codelets
