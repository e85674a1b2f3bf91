#include "tests/codelets/sweep_case.hpp"

#include "codelets/common/strip.hpp"
#include "solver/array/partition.hpp"
#include "tests/codelets/reference.hpp"

namespace vlasta {
namespace {

/// The tiles of a case on a device, each with a spare.
template <class Device, class Real>
class Tiles : public SpareTiles<Real> {
 public:
  Tiles(TestDevice<Device>& bench, const SweepCase& drawn) : shape_(drawn.shape) {
    for (int tile = 0; tile < shape_.tiles(); ++tile) {
      std::vector<Real> host(size_of(tile), poison);
      spares_.push_back(upload_values(bench, host));
      visit(tile, [&](std::size_t in_tile, std::size_t in_all) {
        host[in_tile] = static_cast<Real>(drawn.values[in_all]);
      });
      own_.push_back(upload_values(bench, host));
    }
  }

  StripOf<Real> strip() const {
    return shape_.with<Real>([&](int tile) { return own_[tile]; });
  }
  StripOf<Real> spares() override {
    return shape_.with<Real>([&](int tile) { return spares_[tile]; });
  }
  void commit() override { own_.swap(spares_); }

  std::vector<double> download() const {
    std::vector<double> all(static_cast<std::size_t>(shape_.points()) * shape_.batch);
    for (int tile = 0; tile < shape_.tiles(); ++tile) {
      const std::vector<Real> host = download_values<Device, Real>(own_[tile], size_of(tile));
      visit(tile, [&](std::size_t in_tile, std::size_t in_all) { all[in_all] = host[in_tile]; });
    }
    return all;
  }

 private:
  int points_in(int tile) const { return shape_.first_point[tile + 1] - shape_.first_point[tile]; }
  std::size_t size_of(int tile) const {
    return std::max(points_in(tile) * shape_.point_step, shape_.batch * shape_.item_step);
  }
  template <class Visit>
  void visit(int tile, const Visit& action) const {
    for (std::size_t item = 0; item < static_cast<std::size_t>(shape_.batch); ++item) {
      for (int point = 0; point < points_in(tile); ++point) {
        action(item * shape_.item_step + point * shape_.point_step,
               item * shape_.points() + shape_.first_point[tile] + point);
      }
    }
  }

  StripShape shape_;
  std::vector<double*> own_;
  std::vector<double*> spares_;
};

std::vector<double> moments_of(const SweepCase& drawn, const std::vector<double>& values) {
  const std::size_t points = drawn.shape.points();
  std::vector<long double> sums(points + total_count);
  sums[points + minimum] = std::ranges::min(values);
  for (std::size_t at = 0; at < values.size(); ++at) {
    sums[at % points] += values[at];
    sums[points + f_squared] += values[at] * values[at];
    for (std::size_t axis = 0; axis < drawn.axes.size(); ++axis) {
      const double velocity = drawn.cells[axis * drawn.shape.batch + at / points];
      sums[points + momentum_x + axis] += velocity * values[at];
      sums[points + speed_squared] += velocity * velocity * values[at];
    }
  }
  return {sums.begin(), sums.end()};
}

}  // namespace

SweepCase::SweepCase(Random& random, const std::vector<int>& extents, int batch,
                     Precision precision)
    : scheme(static_cast<Interpolation>(random.between(0, interpolation_names.size() - 1))),
      kernels{random.one_of({16, 32, 100}), random.one_of({1, 2, 4}), random.one_of({64, 128, 256}),
              random.one_of({4, 7, 64})},
      by_stages(random.between(0, 4) == 0),
      has_spares(random.between(0, 4) > 0) {
  const bool is_drift = random.between(0, 4) < 2;
  for (const int points : extents) {
    axes.push_back(whole_axis(points, is_drift || points == 1 || random.between(0, 2) == 0));
  }
  const Partition cuts = Partition::cut(extents, random.one_of({1, 1, 2, 3, 7, 40}), 1);
  shape = {cuts.edges_of({0, cuts.blocks()}), batch, padded_stride(batch, precision), 1, precision};
  if (is_drift || random.between(0, 3) == 0)
    shape = {shape.first_point, batch, 1, padded_stride(cuts.widest(), precision), precision};

  values = random.values(static_cast<std::size_t>(shape.points()) * batch);
  for (const int points : extents) {
    const double size = random.one_of({1e-17, 0.9, 0.9, 4.0, 1.5 * points, 100.0 + points, 1e12});
    const bool is_whole = random.between(0, 7) == 0;
    for (int item = 0; item < batch; ++item) {
      cells.push_back(is_whole ? std::round(random.around_zero(size)) : random.around_zero(size));
    }
  }
}

SweepCase& SweepCase::limit() {
  positive = true;
  for (double& value : values) value = std::max(value, 0.0);
  return *this;
}

bool SweepCase::sums_moments() const {
  return shape.point_step == 1 && std::ranges::all_of(axes, &SweptAxis::periodic);
}

std::ostream& operator<<(std::ostream& out, const SweepCase& drawn) {
  out << interpolation_names[static_cast<int>(drawn.scheme)];
  for (const SweptAxis& axis : drawn.axes) out << ' ' << axis.points << (axis.periodic ? "p" : "o");
  return out << ", " << bytes_of(drawn.shape.precision) << " bytes, batch " << drawn.shape.batch
             << ", " << drawn.shape.tiles() << " tiles, point step " << drawn.shape.point_step
             << (drawn.by_stages ? ", by stages" : "") << (drawn.has_spares ? ", spares" : "")
             << (drawn.positive ? ", positive" : "");
}

SweepResult expected_of(const SweepCase& drawn) {
  SweepResult result{drawn.values, std::vector<double>(drawn.shape.batch), {}};
  const std::size_t points = drawn.shape.points();
  for (std::size_t turn = 0; turn < drawn.axes.size(); ++turn) {
    const std::size_t index = drawn.positive ? drawn.axes.size() - 1 - turn : turn;
    std::size_t stride = 1;
    for (const SweptAxis& faster : std::span(drawn.axes).first(index)) stride *= faster.points;
    const SweptAxis& axis = drawn.axes[index];
    for (std::size_t first = 0; first < result.values.size(); ++first) {
      if (first / stride % axis.points != 0) continue;
      std::vector<double> line(axis.points);
      for (int node = 0; node < axis.points; ++node)
        line[node] = result.values[first + node * stride];
      const reference::Shifted shifted =
          (drawn.positive ? reference::shift_positive : reference::shift)(
              drawn.scheme, line, axis.periodic,
              drawn.cells[index * drawn.shape.batch + first / points]);
      for (int node = 0; node < axis.points; ++node)
        result.values[first + node * stride] = shifted.values[node];
      result.outflow[first / points] += shifted.outflow;
    }
  }
  if (drawn.sums_moments()) result.moments = moments_of(drawn, result.values);
  return result;
}

namespace {

template <class Device, class Real>
SweepResult run_in(const SweepCase& drawn) {
  constexpr bool on_cpu = std::is_same_v<Device, Cpu>;
  TestDevice<Device> bench;
  Tiles<Device, Real> tiles(bench, drawn);
  const SweepPlan plan(drawn.scheme, drawn.axes, drawn.kernels, 0, drawn.shape.precision, {},
                       drawn.positive);
  const std::size_t batch = drawn.shape.batch;
  const double* cells = bench.upload(drawn.cells);
  Displacement displacement{{}, {1, 1, 1}};
  for (std::size_t axis = 0; axis < drawn.axes.size(); ++axis)
    displacement.rate[axis] = cells + axis * batch;
  Sweep work = plan.bind(bench.upload(plan.tables()), displacement);
  if constexpr (on_cpu) bench.reserve_scratch(cpu_sweep_scratch(work, drawn.shape));
  if constexpr (!on_cpu) bench.reserve_scratch(cuda_sweep_scratch(work, drawn.shape));

  const std::size_t moment_count = drawn.sums_moments() ? drawn.shape.points() + total_count : 0;
  double* moments =
      drawn.sums_moments() ? bench.upload(std::vector(moment_count, poison)) : nullptr;
  double* outflow = bench.upload(std::vector(batch, work.spills() ? poison : 0));
  const auto run = [&](SweepSums sums) {
    if (!work.spills()) sums.outflow = nullptr;
    if constexpr (on_cpu) sweep(bench.device, work, tiles.strip(), sums);
    if constexpr (!on_cpu)
      sweep(bench.device, work, tiles.strip(), sums, drawn.has_spares ? &tiles : nullptr);
  };
  if (!drawn.by_stages) run({outflow, moments});
  for (int turn = 0; drawn.by_stages && turn < work.dimensions; ++turn) {
    const int axis = plan.outline().axis_at(turn);
    work.swept = {axis, axis + 1};
    for (const bool prepares : {true, false}) {
      work.prepares = prepares;
      work.interpolates = !prepares;
      if (work.solves_splines() || !prepares) run({prepares ? nullptr : outflow, nullptr});
    }
  }
  if (drawn.by_stages && moments != nullptr)
    sum_moments(bench.device, tiles.strip(), displacement, moments);
  return {tiles.download(), bench.download(outflow, batch), bench.download(moments, moment_count)};
}

}  // namespace

template <class Device>
SweepResult run_on(const SweepCase& drawn) {
  return with_precision(drawn.shape.precision,
                        [&]<class Real>() { return run_in<Device, Real>(drawn); });
}

template SweepResult run_on<Cpu>(const SweepCase&);
#if VLASTA_CUDA
template SweepResult run_on<Cuda>(const SweepCase&);
#endif

void expect_same(const SweepCase& drawn, const SweepResult& got, const SweepResult& expected) {
  const std::size_t points = drawn.shape.points();
  const bool is_double = drawn.shape.precision == Precision::float64;
  const double tolerance = is_double ? 1e-13 : 1e-5;
  EXPECT_TRUE(agree(got.values, expected.values, 1, tolerance)) << drawn;
  if (drawn.positive) {
    EXPECT_GE(std::ranges::min(got.values), 0) << drawn;
  }
  EXPECT_TRUE(agree(got.outflow, expected.outflow, points, tolerance)) << drawn;
  ASSERT_EQ(got.moments.size(), expected.moments.size());
  if (got.moments.empty()) return;
  EXPECT_TRUE(agree(std::span(got.moments).first(points), std::span(expected.moments).first(points),
                    1, tolerance))
      << drawn;
  for (std::size_t total = points; total < got.moments.size(); ++total) {
    // Momenta cancel, so their scale is that of their terms.
    const double terms =
        std::sqrt(std::abs(expected.moments[points + speed_squared]) * drawn.values.size());
    EXPECT_TRUE(agree({&got.moments[total], 1}, {&expected.moments[total], 1},
                      total < points + speed_squared ? terms : 1, 10 * tolerance))
        << "total " << total - points << " of " << drawn;
  }
}

}  // namespace vlasta
