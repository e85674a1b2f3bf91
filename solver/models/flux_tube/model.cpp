#include <fmt/format.h>

#include "solver/models/flux_tube/model.hpp"

#include "solver/config/limits.hpp"
#include "solver/models/flux_tube/initial_state.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

std::vector<double> mode_table(const TubeCase& config) {
  std::vector<double> table;
  for (const std::vector<int>& mode : config.output.modes)
    table.insert(table.end(), mode.begin(), mode.begin() + 2);
  table.push_back(0);  // A buffer is never empty.
  return table;
}

}  // namespace

FluxTube::FluxTube(const ModelContext& context, const TubeCase& config)
    : TaskModel(context, config),
      config_(config),
      grid_(config.tables().grid),
      limits_(config.tables().limits),
      field_shape_(field_tiling("field", 1).column_shape(grid_.z_points)),
      units_(stage_units()),
      tables_(config.tables().values),
      mode_table_(mode_table(config)),
      g_({context,
          {"wave block", "batch"},
          context.plan.tilings[0],
          context.plan.row_grid(),
          {Storage::strips}},
         {Storage::strips}, /*in_place=*/false),
      batches_(g_[1]),
      sources_(context, "wave block", field_tiling("source", grid_.potentials), g_[0].grid(),
               static_cast<int>(units_.size())),
      moments_(context, "wave block", field_tiling("moment", tube_moments * grid_.species),
               g_[0].grid(), static_cast<int>(units_.size())),
      field_(context, "wave block", field_tiling("field", grid_.potentials)),
      last_phi_(std::size_t{1} * grid_.z_points * grid_.plane.size()),
      row_factors_(grid_.plane.rows()),
      report_(config) {
  declare_state(g_[0].tiling().stored_as(
                    config.is_slab() ? "ions/waves" : "waves",
                    "waves of g / F: the real and imaginary part at each kx, from the lowest"),
                {&g_[0]});
  const int columns = g_[0].tiling().fast.widest();
  cpu_panel_ = StagePanel::for_cpu(grid_, columns);
  gpu_panel_ =
      StagePanel::for_gpu(grid_, columns, units_.empty() ? 1 : units_.front().rings.size());
  runtime_.reserve_scratch(cpu_panel_.scratch_size(grid_), gpu_panel_.scratch_size(grid_));
  if (config.has_bracket()) bracket_.emplace(context, config, batches_, field_.tiling(), tables_);
  record_.emplace(RecordLayout(grid_, config.output.modes.size()).size +
                  (bracket_ ? bracket_->flow_size() : 0));
}

Tiling FluxTube::field_tiling(const char* axis, int parts) const {
  const Tiling& state = context_.plan.tilings[0];
  return {state.fast_axes,
          {index_axis("z_index", grid_.z_points), index_axis(axis, parts)},
          state.fast,
          Partition::whole(parts * grid_.z_points)};
}

std::vector<FluxTube::StageUnit> FluxTube::stage_units() const {
  const RunPlan& plan = context_.plan;
  const Tiling& tiling = plan.tilings[0];
  const Range own =
      plan.uses_halos ? tiling.slow.blocks_of(context_.rank()) : Range{0, tiling.slow.blocks()};
  const int at_once = config_.shares_out_rings(plan) ? 1 : own.size();
  std::vector<StageUnit> units;
  for (int first = own.begin; first < own.end; first += at_once) {
    const Range batches{first, first + at_once};
    const Range planes = tiling.slow.points_of(batches);
    const int ring = grid_.first_plane(0, 1);
    units.push_back(
        {batches, {planes.begin / ring, planes.end / ring}, tiling.row_shape(0, batches)});
  }
  return units;
}

void FluxTube::for_each_unit(const std::function<void(int, int)>& submit) const {
  for (int block = g_[0].own_rows().begin; block < g_[0].own_rows().end; ++block) {
    for (int unit = 0; unit < std::ssize(units_); ++unit) submit(block, unit);
  }
}

Buffers FluxTube::tiles_of(const DistributedArray& array, int block, int unit) const {
  Buffers tiles;
  for (int batch = units_[unit].batches.begin; batch < units_[unit].batches.end; ++batch)
    tiles.push_back(array.tile(block, batch));
  return tiles;
}

StageTask FluxTube::task_of(int block, int unit, const RungeKuttaStage& stage,
                            const StageParts& parts) const {
  return {{grid_, stage, parts, bracket_.has_value(), g_[0].tiling().fast.block(block),
           units_[unit].rings, field_.tiling().stride(), damping_factor_},
          units_[unit].shape,
          cpu_panel_,
          gpu_panel_};
}

void FluxTube::fill() {
  fill_from_config(config_, batches_.to_write(g_[0]).rows(), context_.host_threads);
}

void FluxTube::fill_from(ArrayReader& snapshot) {
  std::vector<ArrayLayout> layouts;
  for (int species = 0; species < grid_.species; ++species) layouts.push_back(f_layout(species));
  fill_from_points(config_, batches_.to_write(g_[0]).rows(), snapshot, layouts);
  report_.begin_at(step_);
}

void FluxTube::take_up_state() {
  batches_.hand_back(g_[0]);
  sum_sources();
  record();
  measured();
}

void FluxTube::advance() {
  const bool is_first = !is_within_step();
  if (is_first) begin_step(step_ + 1);
  // This needs no time step, and so keeps the workers busy while one is chosen.
  take_bracket({});
  if (is_first) {
    hand_over_row(step_ - 1);
    time_left_ = config_.time.dt;
  }
  const std::int64_t parts = count_substeps();
  last_substep_ = time_left_ / static_cast<double>(parts);
  if (config_.dissipation.shearing > 0)
    damping_factor_ = largest_on_any_rank(runtime_.world(), {&measured().damping_factor, 1});
  unmeasured_substeps_ = 1;
  if (config_.follows_modes()) {
    rescale();
    // As many as keep any mode's phase from turning half round unseen.
    const double unseen = std::clamp(2 / (limits_.of_phi * last_substep_), 1.0, 256.0);
    unmeasured_substeps_ = static_cast<int>(std::min(unseen, static_cast<double>(parts)));
  }
  for (int substep = 0; substep < unmeasured_substeps_; ++substep) take_substep(last_substep_);
  time_left_ =
      unmeasured_substeps_ == parts ? 0 : time_left_ - unmeasured_substeps_ * last_substep_;
  record();
  agree_on_convergence();
}

std::int64_t FluxTube::count_substeps() {
  // More could not be taken off the time left.
  constexpr double most_parts = 1e15;
  const Measurement& now = measured();
  const double stable = limits_.stable_step(now.flow_frequency, now.damping_factor);
  if (now.is_finite() && time_left_ > limits::substeps * stable) {
    fail_check("time_step", step_,
               fmt::format("the flow is so fast that a step needs more than {} substeps. Lower "
                           "time.dt or the initial amplitude, or raise the hyperviscosity",
                           limits::substeps));
  }
  const double longest =
      std::min(stable, limits_.accurate_step(now.energy_frequency)) / report_.caution();
  // Once values are not finite, the step's row ends the run.
  const double needed = now.is_finite() ? std::ceil(time_left_ / longest) : 1;
  return runtime_.world().max(std::llround(std::clamp(needed, 1.0, most_parts)));
}

void FluxTube::take_substep(double dt) {
  for (const RungeKuttaStage& stage : RungeKutta::stages(dt)) {
    if (stage.index > 0) take_bracket(stage);
    take_stage(stage);
  }
  if (apply_operators(dt)) sum_sources();
}

void FluxTube::take_bracket(const RungeKuttaStage& stage) {
  if (bracket_) bracket_->submit(g_[stage.index], field_.column(0), g_.target_of(stage));
}

void FluxTube::take_stage(const RungeKuttaStage& stage) {
  for_each_unit([&](int block, int unit) {
    const auto task = [&](const StageParts& parts) { return task_of(block, unit, stage, parts); };
    const auto inputs = [&](const StageTask& reader) {
      Buffers tiles;
      for (int array = 0; array <= stage.index; ++array) {
        if (reader.stage.reads(array))
          std::ranges::copy(tiles_of(g_[array], block, unit), std::back_inserter(tiles));
      }
      return tiles;
    };
    const TaskOptions options = g_[0].row_options(block);
    const Buffers target = tiles_of(g_.target_of(stage), block, unit);
    Buffer& field = *field_.tile(block);
    Buffer& sources = sources_.term(unit, block);
    if (context_.plan.fuse) {
      const SweepStage sweep{task({})};
      return runtime_.submit(options, sweep, tables_, field, inputs(sweep), target, sources);
    }
    const TakeRate rate{task({true, false, StageSums::none})};
    const AdvanceStage next{task({false, true, StageSums::none})};
    runtime_.submit(options, rate, tables_, field, inputs(rate), target);
    runtime_.submit(options, next, tables_, inputs(next), target);
    runtime_.submit(options, SumVelocities{task({false, false})}, tables_, target, sources);
  });
  g_.complete(stage);
  solve_field();
}

void FluxTube::sum_sources() {
  for_each_unit([&](int block, int unit) {
    runtime_.submit(g_[0].row_options(block),
                    SumVelocities{task_of(block, unit, {}, {false, false})}, tables_,
                    tiles_of(g_[0], block, unit), sources_.term(unit, block));
  });
  solve_field();
}

void FluxTube::solve_field() {
  sources_.reduce();
  const Tiling& tiling = field_.tiling();
  for (int block = 0; block < tiling.fast.blocks(); ++block) {
    runtime_.submit(field_.row_options(block),
                    SolveTubeField{grid_, tiling.fast.block(block), tiling.stride()}, tables_,
                    *sources_.sum().tile(block), *field_.tile(block));
  }
}

void FluxTube::rescale() {
  const std::vector<double> factors = report_.growth().rescale(measured(), runtime_.world());
  if (factors.empty()) return;
  std::ranges::copy(factors, row_factors_.overwrite().begin());
  for_each_unit([&](int block, int unit) {
    runtime_.submit(g_[0].row_options(block),
                    RescaleWaves{grid_.plane, g_[0].tiling().fast.block(block), units_[unit].shape},
                    row_factors_, tiles_of(g_[0], block, unit));
  });
  sum_sources();
}

void FluxTube::record() {
  const StageSums sums = config_.is_slab() || config_.follows_modes() ? StageSums::moments
                                                                      : StageSums::moments_and_loss;
  for_each_unit([&](int block, int unit) {
    runtime_.submit(g_[0].row_options(block),
                    MeasureMoments{task_of(block, unit, {}, {false, false, sums})}, tables_,
                    *field_.tile(block), tiles_of(g_[0], block, unit), moments_.term(unit, block));
  });
  moments_.reduce();
  const std::size_t modes = config_.output.modes.size();
  runtime_.submit(context_.small_task("field"),
                  RecordWaves{grid_, field_shape_, static_cast<int>(modes)}, tables_,
                  moments_.sum().column(0), field_.column(0), mode_table_, last_phi_, *record_);
  if (bracket_)
    bracket_->find_fastest_flow(field_.column(0), *record_, RecordLayout(grid_, modes).size);
  measured_.reset();
  measured_step_ = step_;
}

const Measurement& FluxTube::measured() {
  if (measured_) return *measured_;
  const Measurement& now = measured_.emplace(config_, record_->read());
  const int substeps = std::exchange(unmeasured_substeps_, 0);
  report_.add(now, measured_step_, substeps * last_substep_, substeps);
  if (substeps == 0) return now;
  if (!is_within_step()) report_.end_step(measured_step_);
  if (const auto finding = failed_check() ? std::nullopt : report_.judge(now, last_substep_))
    fail_check(finding->check, step_, finding->text);
  return now;
}

void FluxTube::agree_on_convergence() {
  if (!config_.reporting.stops_when_converged || is_within_step() || runtime_.is_dry()) return;
  measured();
  has_converged_ = runtime_.world().max(report_.growth().is_decided() ? 0 : 1) == 0;
}

void FluxTube::hand_over_row(std::int64_t step) {
  RowWriter writer;
  const Measurement& now = measured();
  report_.write_row(writer, now, static_cast<double>(step) * config_.time.dt);
  report_.begin_row();
  rows_.push_back(last_row_ = std::move(writer.row));
}

void FluxTube::describe_row(RowWriter& row) const {
  Report(config_).write_row(row, Measurement(config_, std::vector<double>(record_->size())), 0);
}

std::vector<Balance> FluxTube::balances() const {
  if (config_.follows_modes()) return {};
  return {
      {"energy", {{"free_energy", 1}, {"integrated_dissipation", 1}, {"integrated_drive", -1}}}};
}

void FluxTube::finish() {
  runtime_.wait();
  if (!is_within_step()) hand_over_row(step_);
}

}  // namespace vlasta::inline models::flux_tube
