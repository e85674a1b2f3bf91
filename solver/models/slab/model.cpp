#include <fmt/format.h>

#include "solver/models/slab/model.hpp"

#include "solver/config/limits.hpp"
#include "solver/models/slab/initial_state.hpp"
#include "solver/models/slab/soundness.hpp"

namespace vlasta::inline models::slab {
namespace {

std::vector<double> mode_table(const SlabConfig& config) {
  std::vector<double> table;
  for (const std::vector<int>& mode : config.output.modes)
    table.insert(table.end(), mode.begin(), mode.begin() + 2);
  table.push_back(0);  // A buffer is never empty.
  return table;
}

}  // namespace

GyrokineticSlab::GyrokineticSlab(const ModelContext& context, const SlabConfig& config)
    : TaskModel(context, config),
      config_(config),
      tables_(config),
      grid_(tables_.grid()),
      field_shape_(context.plan.tilings[0].column_shape(grid_.z_points)),
      table_values_(tables_.values()),
      mode_table_(mode_table(config)),
      g_({context,
          {"wave block", "batch"},
          context.plan.tilings[0],
          context.plan.row_grid(),
          {Storage::strips}},
         {Storage::strips}, /*in_place=*/false),
      batches_(g_[1]),
      densities_(context, "wave block", field_tiling("moment", 1), g_[0].grid(),
                 g_[0].own_rows().empty() ? 0 : 1),
      moments_(context, "wave block", field_tiling("moment", slab_moments), g_[0].grid(),
               g_[0].own_rows().empty() ? 0 : 1),
      field_(context, "wave block", field_tiling("field", slab_fields)) {
  row_shape_ = g_[0].tiling().row_shape(0, g_[0].own_columns());
  row_shape_.batch = g_[0].tiling().fast.widest();
  declare_state(
      g_[0].tiling().stored_as(
          "ions/waves", "waves of g / F: the real and imaginary part at each kx, from the lowest"),
      {&g_[0]});
  runtime_.reserve_scratch(cpu_stage_scratch(grid_),
                           cuda_stage_scratch(grid_, own_mus().size(), g_[0].tiling().stride()));
  if (has_bracket(config))
    bracket_.emplace(context, grid_, batches_, table_values_, config.granularity.pipeline);
  record_.emplace(RecordWaves::size(grid_, config.output.modes.size()) +
                  (bracket_ ? bracket_->flow_size() : 0));
}

Tiling GyrokineticSlab::field_tiling(const char* axis, int parts) const {
  const Tiling& state = context_.plan.tilings[0];
  return {state.fast_axes,
          {index_axis("z_index", grid_.z_points), index_axis(axis, parts)},
          state.fast,
          Partition::whole(parts * grid_.z_points)};
}

Range GyrokineticSlab::own_mus() const {
  const Range planes = g_[0].tiling().slow.points_of(g_[0].own_columns());
  return {planes.begin / grid_.first_plane(0, 1), planes.end / grid_.first_plane(0, 1)};
}

void GyrokineticSlab::fill() {
  fill_from_perturbation(config_, batches_.to_write(g_[0]).rows(), context_.host_threads);
}

void GyrokineticSlab::start_from(ArrayReader& source) {
  fill_from_points(config_, tables_, batches_.to_write(g_[0]).rows(), source, f_layout(0));
  take_up_state();
}

void GyrokineticSlab::take_up_state() {
  batches_.hand_back(g_[0]);
  sum_moments();
  record();
  measured();
}

void GyrokineticSlab::advance() {
  const bool is_first = !is_within_step();
  if (is_first) begin_step(step_ + 1);
  // This needs no time step, and so keeps the workers busy while one is chosen.
  take_bracket({});
  if (is_first) {
    hand_over_row(step_ - 1);
    time_left_ = config_.time.dt;
  }
  const double dt = choose_substep();
  for (const RungeKuttaStage& stage : RungeKutta::stages(dt)) {
    if (stage.index > 0) take_bracket(stage);
    take_stage(stage, stage.is_last() ? moments_ : densities_);
  }
  if (apply_operators(dt)) sum_moments();
  last_substep_ = dt;
  time_left_ -= dt;
  record();
}

double GyrokineticSlab::choose_substep() {
  // More could not be taken off the time left.
  constexpr double most_parts = 1e15;
  const SlabMeasurement& now = measured();
  const double stable = tables_.stable_step(now.flow_frequency);
  if (now.is_finite() && time_left_ > limits::substeps * stable) {
    fail_check("time_step", step_,
               fmt::format("the flow is so fast that a step needs more than {} substeps. Lower "
                           "time.dt or initial.perturbation, or raise plasma.hyperviscosity",
                           limits::substeps));
  }
  const double longest =
      std::min(stable, tables_.accurate_step(now.energy_frequency)) / history_.caution();
  // Once values are not finite, the step's row ends the run.
  const double needed = now.is_finite() ? std::ceil(time_left_ / longest) : 1;
  const std::int64_t parts =
      runtime_.world().max(std::llround(std::clamp(needed, 1.0, most_parts)));
  return time_left_ / static_cast<double>(parts);
}

void GyrokineticSlab::take_bracket(const RungeKuttaStage& stage) {
  if (bracket_) bracket_->submit(g_[stage.index], field_.column(0), g_.target_of(stage));
}

StageTask GyrokineticSlab::task_of(int block, const RungeKuttaStage& stage,
                                   const StageParts& parts) const {
  return {{grid_, stage, parts, bracket_.has_value(), g_[0].tiling().fast.block(block), own_mus()},
          row_shape_};
}

void GyrokineticSlab::take_stage(const RungeKuttaStage& stage, Reduction& moments) {
  const int count = moments.sum().tiling().slow_axes.back().points;
  for (int block = g_[0].own_rows().begin; block < g_[0].own_rows().end; ++block) {
    const auto task = [&](const StageParts& parts) { return task_of(block, stage, parts); };
    const auto sources = [&](const StageTask& reader) {
      Buffers tiles;
      for (int array = 0; array <= stage.index; ++array) {
        if (reader.stage.reads(array))
          std::ranges::copy(g_[array].row(block).tiles, std::back_inserter(tiles));
      }
      return tiles;
    };
    const TaskOptions options = g_[0].row_options(block);
    const Buffers target = g_.target_of(stage).row(block).tiles;
    Buffer& field = *field_.tile(block);
    if (context_.plan.fuse) {
      const SweepStage sweep{task({true, true, count})};
      runtime_.submit(options, sweep, table_values_, field, sources(sweep), target,
                      moments.term(0, block));
      continue;
    }
    const TakeRate rate{task({true, false, 0})};
    const AdvanceStage next{task({false, true, 0})};
    runtime_.submit(options, rate, table_values_, field, sources(rate), target);
    runtime_.submit(options, next, table_values_, sources(next), target);
    runtime_.submit(options, SumVelocities{task({false, false, count})}, table_values_, target,
                    moments.term(0, block));
  }
  g_.complete(stage);
  moments.reduce();
  solve_field(moments);
}

void GyrokineticSlab::sum_moments() {
  for (int block = g_[0].own_rows().begin; block < g_[0].own_rows().end; ++block) {
    runtime_.submit(g_[0].row_options(block),
                    SumVelocities{task_of(block, {}, {false, false, slab_moments})}, table_values_,
                    g_[0].row(block).tiles, moments_.term(0, block));
  }
  moments_.reduce();
  solve_field(moments_);
}

void GyrokineticSlab::solve_field(const Reduction& moments) {
  const Tiling& tiling = field_.tiling();
  for (int block = 0; block < tiling.fast.blocks(); ++block) {
    runtime_.submit(field_.row_options(block),
                    SolveSlabField{grid_, tiling.fast.block(block), tiling.stride()}, table_values_,
                    *moments.sum().tile(block), *field_.tile(block));
  }
}

void GyrokineticSlab::record() {
  const std::size_t modes = config_.output.modes.size();
  runtime_.submit(context_.small_task("field"),
                  RecordWaves{grid_, field_shape_, static_cast<int>(modes)},
                  moments_.sum().column(0), field_.column(0), mode_table_, *record_);
  if (bracket_)
    bracket_->find_fastest_flow(field_.column(0), *record_, RecordWaves::size(grid_, modes));
  measured_.reset();
}

const SlabMeasurement& GyrokineticSlab::measured() {
  if (!measured_) {
    measured_.emplace(config_, tables_, record_->read());
    history_.add(*measured_, last_substep_);
    if (last_substep_ > 0) judge(*measured_);
  }
  return *measured_;
}

void GyrokineticSlab::judge(const SlabMeasurement& now) {
  if (!now.is_finite() || failed_check()) return;
  if (history_.imbalance() > SlabHistory::most_imbalance) {
    fail_check("energy_balance", step_,
               fmt::format("{:.2g}% of the free energy is unaccounted for, as substeps of {:.3g} "
                           "are too long for this g. Start again with a time.dt under {:.2g}",
                           100 * history_.imbalance(), last_substep_, last_substep_ / 4));
  }
  if (history_.mu_error() > SlabHistory::most_mean_mu_error &&
      !config_.checks.waives("mu_resolution")) {
    fail_check("mu_resolution", step_,
               describe_short_wave(config_, tables_.traits(now.worst_wave),
                                   "have come to hold the field's energy"));
  }
}

void GyrokineticSlab::hand_over_row(std::int64_t step) {
  RowWriter writer;
  const SlabMeasurement& now = measured();
  now.write_row(writer, grid_.plane, static_cast<double>(step) * config_.time.dt,
                history_.take_sums());
  rows_.push_back(last_row_ = std::move(writer.row));
}

void GyrokineticSlab::describe_row(RowWriter& row) const {
  SlabMeasurement(config_, tables_, std::vector<double>(record_->size()))
      .write_row(row, grid_.plane, 0, SlabHistory::RowSums());
}

void GyrokineticSlab::finish() {
  runtime_.wait();
  if (!is_within_step()) hand_over_row(step_);
}

}  // namespace vlasta::inline models::slab
