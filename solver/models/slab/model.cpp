#include "solver/models/slab/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "codelets/slab/codelets.hpp"
#include "solver/config/limits.hpp"
#include "solver/models/slab/initial_state.hpp"
#include "solver/models/slab/soundness.hpp"

namespace vlasta {
namespace {

std::vector<double> mode_table(const Config& config) {
  std::vector<double> table;
  for (const std::vector<int>& mode : config.output.modes)
    table.insert(table.end(), mode.begin(), mode.begin() + 2);
  table.push_back(0);  // A buffer is never empty.
  return table;
}

Range mus_in_row(const SlabGrid& grid, const SlabShare& share) {
  const Range planes = share.tiling.slow.points_of(share.batches_in_row);
  return {planes.begin / grid.first_plane(0, 1), planes.end / grid.first_plane(0, 1)};
}

}  // namespace

GyrokineticSlab::GyrokineticSlab(const ModelContext& context)
    : TaskModel(context),
      tables_(config_),
      grid_(tables_.grid()),
      share_(plan_, runtime_.world().rank()),
      blocks_shape_(share_.column_shape(grid_.z_points)),
      table_values_(tables_.values()),
      mode_table_(mode_table(config_)),
      arrays_(runtime_, share_),
      stage_moments_(runtime_, grid_, share_, 1),
      moments_(runtime_, grid_, share_, slab_moments),
      field_(runtime_, grid_, share_, table_values_),
      record_(RecordWaves::size(grid_, config_.output.modes.size()) +
              (has_bracket(config_) ? Bracket::flow_size(grid_, share_) : 0)) {
  runtime_.reserve_scratch(
      cpu_stage_scratch(grid_),
      cuda_stage_scratch(grid_, mus_in_row(grid_, share_).size(), share_.tiling.stride()));
  if (has_bracket(config_))
    bracket_.emplace(runtime_, grid_, share_, table_values_, config_.granularity.pipeline);
}

void GyrokineticSlab::start() {
  begin_step(0);
  fill_together([&] { fill_from_perturbation(config_, arrays_, host_threads_); });
  take_up_state();
}

void GyrokineticSlab::start_from(ArrayReader& source) {
  fill_from_points(config_, tables_, arrays_, source);
  take_up_state();
}

void GyrokineticSlab::take_up_state() {
  arrays_.return_columns(0);
  for (int block = share_.blocks.begin; block < share_.blocks.end; ++block) {
    const StageTask task{stage_of(block, {}, {false, false, slab_moments}), arrays_.row_shape()};
    runtime_.submit(share_.block_options(block), SumVelocities{task}, table_values_,
                    arrays_.row(0, block), moments_.part(block));
  }
  moments_.share();
  field_.solve(moments_);
  record();
  measured();
}

void GyrokineticSlab::step() {
  advance();
  while (is_within_step()) advance();
}

void GyrokineticSlab::advance() {
  const bool is_first = !is_within_step();
  if (is_first) begin_step(step_ + 1);
  // This needs no time step, and so keeps the workers busy while one is chosen.
  take_bracket(0);
  if (is_first) {
    hand_over_row(step_ - 1);
    time_left_ = config_.time.dt;
  }
  const double dt = choose_substep();
  for (RungeKuttaStage stage{0, dt}; stage.index < RungeKuttaStage::count; ++stage.index) {
    SlabMoments& moments = stage.is_last() ? moments_ : stage_moments_;
    if (stage.index > 0) take_bracket(stage.index);
    take_stage(stage, moments);
    field_.solve(moments);
  }
  arrays_.accept_step();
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

void GyrokineticSlab::take_bracket(int array) {
  if (bracket_) bracket_->submit(arrays_, array, field_.all());
}

SlabStage GyrokineticSlab::stage_of(int block, const RungeKuttaStage& stage,
                                    const StageParts& parts) const {
  return {grid_,
          stage,
          parts,
          bracket_.has_value(),
          share_.tiling.fast.block(block),
          mus_in_row(grid_, share_)};
}

void GyrokineticSlab::take_stage(const RungeKuttaStage& stage, SlabMoments& moments) {
  for (int block = share_.blocks.begin; block < share_.blocks.end; ++block) {
    const auto task = [&](const StageParts& parts) {
      return StageTask{stage_of(block, stage, parts), arrays_.row_shape()};
    };
    const auto sources = [&](const StageTask& reader) {
      Buffers tiles;
      for (int array = 0; array <= stage.index; ++array) {
        if (reader.stage.reads(array))
          std::ranges::copy(arrays_.row(array, block), std::back_inserter(tiles));
      }
      return tiles;
    };
    const TaskOptions options = share_.block_options(block);
    const Buffers target = arrays_.row(stage.index + 1, block);
    Buffer& field = *field_.all()[block];
    if (plan_.fuse) {
      const SweepStage sweep{task({true, true, moments.count()})};
      runtime_.submit(options, sweep, table_values_, field, sources(sweep), target,
                      moments.part(block));
      continue;
    }
    const TakeRate rate{task({true, false, 0})};
    const AdvanceStage next{task({false, true, 0})};
    runtime_.submit(options, rate, table_values_, field, sources(rate), target);
    runtime_.submit(options, next, table_values_, sources(next), target);
    runtime_.submit(options, SumVelocities{task({false, false, moments.count()})}, table_values_,
                    target, moments.part(block));
  }
  moments.share();
}

void GyrokineticSlab::record() {
  const std::size_t modes = config_.output.modes.size();
  runtime_.submit({"field", -1, 2, plan_.small_tasks},
                  RecordWaves{grid_, blocks_shape_, static_cast<int>(modes)}, moments_.all(),
                  field_.all(), mode_table_, record_);
  if (bracket_) bracket_->find_fastest_flow(field_.all(), record_, RecordWaves::size(grid_, modes));
  measured_.reset();
}

const SlabMeasurement& GyrokineticSlab::measured() {
  if (!measured_) {
    measured_.emplace(config_, tables_, record_.read());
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
  const SlabMeasurement& now = measured();
  last_row_ = now.row(static_cast<double>(step) * config_.time.dt, history_.take_sums());
  rows_.push_back(last_row_);
}

void GyrokineticSlab::drain() {
  runtime_.wait();
  if (!measured().is_finite()) throw std::runtime_error("the values are no longer finite");
}

void GyrokineticSlab::finish() {
  runtime_.wait();
  if (!is_within_step()) hand_over_row(step_);
}

}  // namespace vlasta
