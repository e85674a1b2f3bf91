// Times the kernels of a fused `strang` step in a static loop, with no task graph: OpenMP threads
// on the CPU, or one stream on a GPU. It takes the tiles that a run would, and one species.
// Usage: static_loop CONFIG [KEY=VALUE...] [-- KEY=VALUE...]...
// Each group after a `--` is one more case, with the overrides of the first group and its own.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <iostream>

#include "codelets/displacement/codelet.hpp"
#include "codelets/fft/poisson.hpp"
#include "codelets/fill/codelets.hpp"
#include "codelets/reduction/diagnostics.hpp"
#include "codelets/sweep/plan.hpp"
#include "perf/bare_device.hpp"
#include "runtime/machine.hpp"
#include "solver/input/load_case.hpp"
#include "solver/models/vlasov_poisson/config.hpp"
#include "solver/operators/grids.hpp"
#include "solver/run/costs.hpp"
#include "solver/run/planner.hpp"

namespace vlasta {
namespace {

using vlasov_poisson::SpeciesConfig;
using vlasov_poisson::VlasovConfig;

template <class Device, class Real>
class StaticLoop {
 public:
  StaticLoop(const VlasovConfig& config, const PlannedRun& run)
      : config_(config),
        species_(config.species.front()),
        tiling_(run.plan.tilings.front()),
        rows_(tiling_.fast.blocks()),
        columns_(tiling_.slow.blocks()),
        dimensions_(static_cast<int>(config.space_axes.size())),
        bare_(run.plan, run.costs),
        tiles_(bare_.allocate_tiles(tiling_)),
        drift_(config.scheme.interpolation, swept_axes(config.space_axes), run.plan.kernels, 0,
               tiling_.precision),
        kick_(config.scheme.interpolation, swept_axes(species_.velocity_axes), run.plan.kernels, 0,
              tiling_.precision),
        poisson_(box_of(config.space_axes), config.output.modes) {
    if constexpr (std::is_same_v<Device, Cuda>) poisson_.plan(bare_.device());
    for (int column = 0; column < columns_; ++column)
      parts_.push_back(bare_.allocate(moment_count()));
    const double* density = bare_.upload(sample(species_.density, config.space_axes));
    const double* velocity = bare_.upload(sample(species_.velocity, species_.velocity_axes));
    bare_.share_out(rows_ * columns_, [&](Device& device, int tile) {
      const Range space = tiling_.fast.block(tile / columns_);
      const Range velocities = tiling_.slow.block(tile % columns_);
      for_each(device, velocities.size(), space.size(),
               MultiplyFactors<Real>{velocity + velocities.begin, density + space.begin,
                                     values_in<Real>(tiles_[tile]), tiling_.stride()});
    });
  }

  void drift() {
    bare_.share_out(columns_, [&](Device& device, int column) {
      const Range block = tiling_.slow.block(column);
      const Rates rates{dimensions_, static_cast<std::size_t>(tiling_.slow.points()),
                        static_cast<std::size_t>(block.begin),
                        shift_scales(config_.space_axes, config_.time.dt)};
      bare_.sweep(
          device, drift_.bind(drift_tables_, rates.in({{velocities_, 0}})),
          {tiling_.fast.edges_of({0, rows_}), block.size(), 1, tiling_.stride(), tiling_.precision},
          {&tiles_[column], columns_}, {.moments = parts_[column]});
    });
  }

  void solve_field() {
    Device& device = bare_.device();
    const int points = tiling_.fast.points();
    double* moments = columns_ > 1 ? moments_ : parts_[0];
    if (columns_ > 1)
      add_in_order(device, {parts_.begin(), parts_.end()}, {}, {moments, moment_count()},
                   points + minimum);
    poisson_.solve(device, {moments},
                   std::vector{species_.charge * cell_volume(species_.velocity_axes)}, mode_table_,
                   field_);
    write_record(device,
                 {points,
                  dimensions_,
                  field_,
                  field_,
                  moments,
                  {outflow_, static_cast<std::size_t>(points)},
                  {}},
                 record_);
  }

  void kick() {
    bare_.share_out(rows_, [&](Device& device, int row) {
      const Range block = tiling_.fast.block(row);
      const Rates rates{
          dimensions_, static_cast<std::size_t>(tiling_.fast.points()),
          static_cast<std::size_t>(block.begin),
          shift_scales(species_.velocity_axes, species_.charge / species_.mass * config_.time.dt)};
      const Sweep work = kick_.bind(kick_tables_, rates.in({{field_, 0}}));
      bare_.sweep(device, work,
                  {tiling_.slow.edges_of({0, columns_}), block.size(), tiling_.stride(), 1,
                   tiling_.precision},
                  {&tiles_[row * columns_], 1},
                  {.outflow = work.spills() ? outflow_ + block.begin : nullptr});
    });
  }

  /// The mean seconds of `stages`, run one after the other.
  double time(std::initializer_list<void (StaticLoop::*)()> stages) {
    bare_.wait();
    const auto start = std::chrono::steady_clock::now();
    for (std::int64_t step = 0; step < config_.time.steps; ++step) {
      for (const auto stage : stages) (this->*stage)();
    }
    bare_.wait();
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    return seconds.count() / static_cast<double>(config_.time.steps);
  }

 private:
  std::size_t moment_count() const { return tiling_.fast.points() + total_count; }

  static std::vector<double> sample(const std::optional<Expression>& expression,
                                    std::span<const Axis> axes) {
    if (!expression) throw std::runtime_error("the species needs a density and a velocity");
    return sampled(*expression, axes);
  }

  const VlasovConfig& config_;
  const SpeciesConfig& species_;
  const Tiling& tiling_;
  int rows_;
  int columns_;
  int dimensions_;
  BareDevice<Device, Real> bare_;
  std::vector<double*> tiles_;
  SweepPlan drift_;
  SweepPlan kick_;
  PoissonKernel poisson_;
  std::vector<double*> parts_;
  const double* drift_tables_ = bare_.upload(drift_.tables());
  const double* kick_tables_ = bare_.upload(kick_.tables());
  const double* mode_table_ = bare_.upload(poisson_.mode_table());
  const double* velocities_ = bare_.upload(coordinate_arrays(species_.velocity_axes));
  double* moments_ = bare_.allocate(moment_count());
  double* field_ = bare_.allocate(poisson_.field_size());
  double* outflow_ = bare_.allocate(tiling_.fast.points());
  double* record_ = bare_.allocate(int{space_sum_count} + int{total_count});
};

template <class Device, class Real>
void report(const VlasovConfig& config, const PlannedRun& run,
            const std::vector<std::string>& label) {
  using Loop = StaticLoop<Device, Real>;
  Loop loop(config, run);
  loop.drift();
  loop.solve_field();
  loop.kick();
  const double drift = loop.time({&Loop::drift});
  const double field = loop.time({&Loop::solve_field});
  const double kick = loop.time({&Loop::kick});
  std::cout
      << fmt::format(
             R"({{"step": {:.4g}, "drift": {:.4g}, "field": {:.4g}, "kick": {:.4g}, "tiles": [{}, {}], "case": "{}"}})",
             loop.time({&Loop::kick, &Loop::drift, &Loop::solve_field}), drift, field, kick,
             run.plan.tilings[0].fast.blocks(), run.plan.tilings[0].slow.blocks(),
             fmt::join(label, " "))
      << '\n'
      << std::flush;
}

void run_case(const std::string& file, std::vector<std::string> overrides,
              const std::vector<std::string>& own) {
  overrides.insert(overrides.end(), own.begin(), own.end());
  const auto loaded = load_case(file, overrides);
  const auto& config = dynamic_cast<const VlasovConfig&>(*loaded);
  const PlannedRun run = plan_run(config, resources_of(detect_machine(may_use_gpus(config)), 1));
  with_precision(config.precision, [&]<class Real>() {
    if constexpr (built_with_cuda) {
      if (run.plan.gpu_workers > 0)
        return report<std::conditional_t<built_with_cuda, Cuda, Cpu>, Real>(config, run, own);
    }
    report<Cpu, Real>(config, run, own);
  });
}

}  // namespace
}  // namespace vlasta

int main(int count, char** arguments) try {
  if (count < 2)
    throw std::runtime_error("usage: static_loop CONFIG [KEY=VALUE...] [-- KEY=VALUE...]...");
  std::vector<std::vector<std::string>> groups(1);
  for (const std::string word : std::span(arguments + 2, count - 2)) {
    word == "--" ? static_cast<void>(groups.emplace_back()) : groups.back().push_back(word);
  }
  if (groups.size() == 1) groups.emplace_back();
  for (const auto& own : std::span(groups).subspan(1))
    vlasta::run_case(arguments[1], groups[0], own);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
