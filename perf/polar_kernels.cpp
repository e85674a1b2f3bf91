// Times the polar kernels as tasks, on the tiles and workers that a run of the config would take,
// in a flow that moves the feet by several cells. On CPUs it also times the advection's kernels in
// a static OpenMP loop.
// Usage: polar_kernels CONFIG interpolation|advection|differences|mapped [KEY=VALUE...]

#include <fmt/format.h>
#include <omp.h>

#include <chrono>
#include <cmath>
#include <iostream>

#include "codelets/polar/feet.hpp"
#include "solver/array/host_fill.hpp"
#include "solver/input/load_case.hpp"
#include "solver/models/polar/geometry.hpp"
#include "solver/operators/differences.hpp"
#include "solver/operators/mapped_field.hpp"
#include "solver/run/planner.hpp"

namespace vlasta {
namespace {

/// A sheared rotation of up to six cells a step, and five pairs of vortices of up to three.
std::vector<double> stirring(const PolarGrid& grid, int layers, double dt) {
  const std::size_t part = layers * grid.plane();
  std::vector<double> flow(flow_parts * part);
  for (std::size_t node = 0; node < part; ++node) {
    const auto ring = static_cast<int>(node % grid.radii);
    const std::size_t line = node / grid.radii;
    const double across = std::numbers::pi * ring / (grid.radii - 1);
    const double around = 5.001 * grid.angle_step() * static_cast<double>(line);
    flow[radial_flow * part + node] = 3 * grid.spacing / dt * std::sin(across) * std::sin(around);
    flow[poloidal_flow * part + node] =
        3 * grid.angle_step() * grid.radius(ring) / dt * std::cos(across) * (1 + std::cos(around));
  }
  return flow;
}

class Bench {
 public:
  Bench(const polar::PolarConfig& config, const RunPlan& plan, Runtime& runtime)
      : config_(config),
        plan_(plan),
        runtime_(runtime),
        geometry_(config),
        cuts_(geometry_, plan),
        tiling_(plan.tilings[0]),
        planes_(config.interpolation, geometry_.grid),
        tables_(planes_.tables()),
        by_plane_(std::vector(2UL * geometry_.v.points, 1.0)) {
    for (int z_block = 0; z_block < cuts_.count(); ++z_block)
      flows_.emplace_back(stirring(geometry_.grid, layers_in(z_block), config.time.dt));
  }

  void time_differences() {
    DifferenceStage outline;
    outline.grid = geometry_.grid;
    outline.layer_spacing = outline.velocity_spacing = 1;
    Differences differences(whole_array(), outline, cuts_.difference_runs);
    filled(differences.arrays()[0]);
    Buffers flows;
    for (Buffer& flow : flows_) flows.push_back(&flow);
    report("tasks", best([&] { differences.submit({0, 1}, by_plane_, flows); }));
  }

  void time_interpolation() {
    const DistributedArray f = whole_array();
    const std::vector<TileRow> strips = filled(f);
    std::deque<Buffer> coefficients;
    std::deque<Buffer> feet;
    const PlaneSweep widest = block_of(strips, 0, cuts_.thickest).bind(nullptr);
    runtime_.reserve_scratch(cpu_plane_scratch(widest), 0);
    Buffer rows(widest.groups() * widest.row_layout().group_step);
    for (int z_block = 0; z_block < cuts_.count(); ++z_block) {
      const PlaneBlock block = block_of(strips, z_block);
      runtime_.submit(options(), DisplacePolar{trace_of(z_block)}, flows_[z_block],
                      feet.emplace_back(2UL * block.shape.batch));
      runtime_.submit(options(), PrepareRadial{block}, strips[z_block].tiles, Buffers(), tables_,
                      rows);
      runtime_.submit(options(), PreparePoloidal{block}, Buffers(1, &rows), tables_,
                      coefficients.emplace_back(rows.size()));
    }
    report("tasks", best([&] {
             for (int z_block = 0; z_block < cuts_.count(); ++z_block) {
               runtime_.submit(options(), InterpolatePolar{block_of(strips, z_block)},
                               Buffers(1, &coefficients[z_block]), feet[z_block], by_plane_,
                               strips[z_block].tiles);
             }
           }));
  }

  void time_advection() {
    const DistributedArray f = whole_array();
    const std::vector<TileRow> strips = filled(f);
    PolarAdvection advection(runtime_, config_.interpolation, geometry_.grid,
                             cuts_.batch(geometry_.v.points, cuts_.line_blocks, cuts_.count()), {});
    const auto submit = [&] {
      for (int z_block = 0; z_block < cuts_.count(); ++z_block) {
        advection.submit(
            std::span(strips).subspan(1UL * z_block * cuts_.line_blocks, cuts_.line_blocks),
            flows_[z_block], config_.time.dt, by_plane_, 0);
      }
    };
    report("tasks", best(submit));
    if (plan_.gpu_workers > 0 || cuts_.line_blocks > 1) return;
    report("tasks_awaited", best([&] {
             submit();
             runtime_.wait();
           }));
    time_static_advection(strips);
  }

  /// From no guess, with the flow. The count of its steps does not depend on the density.
  void time_mapped_solve() {
    if (!config_.mapped) throw std::runtime_error("the config has no mapped disc");
    const Context context{runtime_, plan_};
    MappedField field(context, config_.mapped->problem, config_.mapped->bounds, config_.space_axes);
    const Partition plane = Partition::whole(static_cast<int>(geometry_.grid.plane()));
    const DistributedArray density(context, "density",
                                   Tiling::of_field(config_.space_axes, plane, 1));
    std::ranges::fill(density.tile()->overwrite(), 1);
    report("tasks", best([&] {
             field.start_afresh();
             field.solve(density, {});
           }));
  }

 private:
  TaskOptions options() const { return {"", -1, 1, plan_.small_tasks}; }
  DistributedArray whole_array() const { return {{runtime_, plan_}, {}, tiling_, {}}; }
  int layers_in(int z_block) const {
    return static_cast<int>(cuts_.z_blocks.block(z_block).size() / geometry_.grid.plane());
  }
  static std::vector<TileRow> filled(const DistributedArray& array) {
    std::vector<TileRow> strips = array.rows();
    fill_on_host(
        strips, [](int, std::span<double> values) { std::ranges::fill(values, 1); },
        omp_get_max_threads());
    return strips;
  }
  PlaneBlock block_of(const std::vector<TileRow>& strips, int z_block, int layers = 0) const {
    return {planes_, strips[z_block].shape, std::max(layers, layers_in(z_block))};
  }
  TraceFeet trace_of(int z_block) const {
    return {geometry_.grid, layers_in(z_block), {0, geometry_.grid.angles}, config_.time.dt, {}};
  }

  void time_static_advection(const std::vector<TileRow>& strips) {
    std::vector<Strip> tiles;
    std::vector<const double*> flows;
    for (int z_block = 0; const TileRow& strip : strips) {
      tiles.push_back(strip.shape.with([&](int tile) { return strip.tiles[tile]->read().data(); }));
      flows.push_back(flows_[z_block++].read().data());
    }
    const double* outside = by_plane_.read().data();
    const std::size_t scratch = cpu_plane_scratch(block_of(strips, 0).bind(nullptr));
    std::deque<HostMemory> memory;
    for (int thread = 0; thread < plan_.cpu_workers; ++thread)
      memory.emplace_back(scratch + 2UL * tiling_.fast.widest());
    report("static", best([&] {
#pragma omp parallel for schedule(static) num_threads(plan_.cpu_workers)
             for (int z_block = 0; z_block < cuts_.count(); ++z_block) {
               const std::span<double> own = memory[omp_get_thread_num()].values();
               Cpu device{own.first(scratch)};
               const TraceFeet trace = trace_of(z_block).on(flows[z_block], &own[scratch]);
               for_each(device, 1L * trace.layers * trace.rows.size(), geometry_.grid.radii, trace);
               sweep_planes(device, block_of(strips, z_block).bind(planes_.tables().data()),
                            {trace.feet, trace.feet + trace.nodes(), outside}, tiles[z_block]);
             }
           }));
  }

  /// The mean of some calls in a row, in the best of five rounds.
  template <class Work>
  double best(const Work& work) {
    const auto calls = std::clamp<std::int64_t>(
        (plan_.gpu_workers > 0 ? 1 << 30 : 1 << 27) / points_of(config_), 1, 100);
    double least = INFINITY;
    for (int round = 0; round < 6; ++round) {
      const auto start = std::chrono::steady_clock::now();
      for (int call = 0; call < (round == 0 ? 1 : calls); ++call) work();
      runtime_.wait();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      if (round > 0) least = std::min(least, taken.count() / static_cast<double>(calls));
    }
    return least;
  }

  static void report(const char* name, double seconds) {
    std::cout << fmt::format(R"(, "{}": {:.4g})", name, seconds);
  }

  const polar::PolarConfig& config_;
  const RunPlan& plan_;
  Runtime& runtime_;
  polar::PolarGeometry geometry_;
  polar::PolarCuts cuts_;
  const Tiling& tiling_;
  PlanePlan planes_;
  Buffer tables_;
  Buffer by_plane_;  ///< Serves for the velocities, and for the values beyond the walls.
  std::deque<Buffer> flows_;
};

}  // namespace
}  // namespace vlasta

int main(int count, char** arguments) try {
  using vlasta::Bench;
  const std::map<std::string, void (Bench::*)()> kernels{
      {"interpolation", &Bench::time_interpolation},
      {"advection", &Bench::time_advection},
      {"differences", &Bench::time_differences},
      {"mapped", &Bench::time_mapped_solve}};
  if (count < 3 || !kernels.contains(arguments[2]))
    throw std::runtime_error(
        "usage: polar_kernels CONFIG interpolation|advection|differences|mapped [KEY=VALUE...]");
  const auto loaded = vlasta::load_case(arguments[1], {arguments + 3, arguments + count});
  const auto& config = dynamic_cast<const vlasta::polar::PolarConfig&>(*loaded);
  const vlasta::World world;
  const vlasta::Machine machine = vlasta::detect_machine(may_use_gpus(config));
  const vlasta::RunPlan plan = plan_run(config, resources_of(machine, 1)).plan;
  vlasta::Runtime runtime(world, worker_options(plan, machine, false));
  std::cout << fmt::format(R"({{"tiles": [{}, {}])", plan.tilings[0].fast.blocks(),
                           plan.tilings[0].slow.blocks());
  (Bench(config, plan, runtime).*kernels.at(arguments[2]))();
  std::cout << "}\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
