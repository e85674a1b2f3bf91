#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "codelets/fill/join.hpp"
#include "codelets/polar/moments.hpp"
#include "solver/config/limits.hpp"
#include "solver/models/distribution.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/host_fill.hpp"
#include "solver/models/polar/polar_model.hpp"
#include "solver/models/polar/substeps.hpp"

namespace vlasta {

PolarModel::PolarModel(const ModelContext& context)
    : TaskModel(context),
      geometry_(config_),
      cuts_(geometry_, plan_),
      field_(runtime_, {field_problem(config_, geometry_), cuts_.slabs, cuts_.wave_blocks},
             plan_.small_tasks),
      radii_(coordinate_arrays({config_.space_axes.data(), 1})),
      velocities_(coordinate_arrays({&geometry_.v, 1})),
      record_(config_, geometry_, field_.kernel().waves()),
      log_(record_.size(),
           std::min(steps_a_page(),
                    static_cast<int>(divide_up<std::size_t>(1 << 20, record_.size()))),
           [this](std::span<const double> record) { read_record(record); }),
      pace_of_waves_(pace_of_waves(config_, geometry_)),
      gauges_{Buffer(record_.profiles_size()), Buffer(record_.profiles_size())} {
  const bool holds_planes =
      !geometry_.is_kinetic || !tiling().slow.blocks_of(runtime_.world().rank()).empty();
  for (const Range slab : cuts_.slabs) {
    for (int ring = 0; ring < geometry_.rings(); ++ring)
      moments_.emplace_back(runtime_, holds_planes ? 1 : 0,
                            slab_sums * geometry_.grid.plane() * slab.size());
    profiles_.emplace_back(std::size_t{profile_count} * geometry_.grid.radii * slab.size());
  }
}

void PolarModel::start() {
  begin_step(0);
  fill_together([&] {
    for (int ring = 0; ring < geometry_.rings(); ++ring) fill(ring);
  });
  observe(/*is_whole=*/true);
  pace_of_flow_ = pace_of_flow(0);
  // A flow that is not finite is reported as such, and waves that are too fast by their own check.
  if (!std::isfinite(pace_of_flow_) || pace_of_flow_ <= pace_of_waves_) return;
  if (const auto finding = too_many_substeps(config_, pace_of_flow_, "the initial flow"))
    refuse_unsound(config_, "time_step", *finding);
}

void PolarModel::fill(int ring) {
  const std::vector<Axis> axes = phase_axes(config_, config_.species[0]);
  const std::size_t nodes = tiling().fast.points();
  const auto sample = [&](int first_plane, std::span<double> values) {
    config_.polar->initial.sample(
        axes, (ring * geometry_.v.points + first_plane) * std::int64_t{tiling().fast.points()},
        values);
    for (std::size_t first = 0; geometry_.is_kinetic && first < values.size(); first += nodes) {
      const std::vector<double> profile = equilibrium(config_, geometry_, first_plane++, ring);
      for (std::size_t row = first; row < first + nodes; row += profile.size()) {
        for (std::size_t node = 0; node < profile.size(); ++node)
          values[row + node] = profile[node] * (1 + values[row + node]);
      }
    }
  };
  fill_on_host(strips(ring), sample, host_threads_);
}

void PolarModel::restore(ArrayReader& checkpoint, std::int64_t step) {
  resume_at(next_row_ = step);
  const bool has_history = restore_history(checkpoint);
  start_from(checkpoint);
  if (!has_history) pace_of_flow_ = pace_of_flow(0);
}

void PolarModel::start_from(ArrayReader& source) {
  const ArrayLayout layout = state_layouts()[0];
  for (int ring = 0; ring < geometry_.rings(); ++ring) {
    for (const StateStrip& strip : strips_in_state(ring)) read_strip(source, layout, strip);
  }
  observe(/*is_whole=*/true);
}

void PolarModel::step() {
  begin_step(step_ + 1);
  substeps_ = 0;
  for (double left = config_.time.dt; left > 0;) {
    const int parts = parts_of(left);
    move_by(left / parts);
    left -= left / parts;
    ++substeps_;
    observe(/*is_whole=*/parts == 1);
    pace_of_flow_ = pace_of_flow(1);
  }
  // The log lags by many steps. When these are long, a failed check must not wait for them.
  if (substeps_ >= 8) log_.flush();
}

int PolarModel::parts_of(double left) {
  // Once values are not finite, the step's row ends the run.
  if (!std::isfinite(pace_of_flow_)) return 1;
  const double pace = std::max(pace_of_waves_, pace_of_flow_);
  if (const auto finding = too_many_substeps(config_, pace, "the flow"))
    fail_check("time_step", step_, *finding);
  return static_cast<int>(std::clamp(std::ceil(left * pace), 1.0, limits::substeps - substeps_));
}

double PolarModel::pace_of_flow(int back) {
  const double pace = record_.pace(gauges_[(latest_gauge_ + back) % 2].read());
  return strongest_on_any_rank(runtime_.world(), {&pace, 1});
}

void PolarModel::drain() {
  finish();
  if (!is_finite_) throw std::runtime_error("the values are no longer finite");
}

void PolarModel::finish() {
  runtime_.wait();
  log_.flush();
}

void PolarModel::sum_moments(int ring, const std::vector<StateStrip>& strips) {
  for (int slab = 0; slab < cuts_.count(); ++slab) {
    const auto blocks =
        std::span(strips).subspan(1UL * slab * cuts_.line_blocks, cuts_.line_blocks);
    SumSlab codelet{{}, blocks[0].first_row};
    Buffers tiles;
    for (const StateStrip& block : blocks) {
      codelet.blocks.push_back(block.shape);
      tiles.insert(tiles.end(), block.tiles.begin(), block.tiles.end());
    }
    AllSum& sums = moments_[slab * geometry_.rings() + ring];
    if (!tiles.empty())
      runtime_.submit(blocks[0].options, codelet, tiles, velocities_, sums.part(0));
    if (geometry_.is_kinetic) sums.submit({"slab", slab, 2, plan_.small_tasks});
  }
}

/// Every rank holds all of the guiding centres' one plane.
Buffer& PolarModel::moments(int slab, int ring) {
  AllSum& sums = moments_[slab * geometry_.rings() + ring];
  return geometry_.is_kinetic ? sums.sum() : sums.part(0);
}

void PolarModel::solve_field(PolarField::Wanted wanted) {
  std::vector<Buffers> densities(cuts_.count());
  for (int slab = 0; slab < cuts_.count(); ++slab) {
    for (int ring = 0; ring < geometry_.rings(); ++ring)
      densities[slab].push_back(&moments(slab, ring));
  }
  field_.solve(densities, wanted);
}

void PolarModel::observe(bool is_whole) {
  for (int ring = 0; ring < geometry_.rings(); ++ring) sum_moments(ring, strips(ring));
  solve_field({.parallel_field = geometry_.takes_differences, .sums = is_whole});
  SumProfiles codelet{
      geometry_.grid, 0, {}, {}, geometry_.takes_differences ? geometry_.v.spacing() : 0};
  for (const PolarProblem::Ring& ring : field_.kernel().problem().rings) {
    codelet.mu.push_back(ring.mu);
    codelet.weights.push_back(ring.weight);
  }
  Buffers pieces;
  for (int slab = 0; slab < cuts_.count(); ++slab) {
    Buffers sums;
    for (int ring = 0; ring < geometry_.rings(); ++ring) sums.push_back(&moments(slab, ring));
    codelet.layers = cuts_.slabs[slab].size();
    runtime_.submit({"slab", slab, 1, plan_.small_tasks}, codelet, sums, field_.flows(slab), radii_,
                    profiles_[slab]);
    pieces.push_back(&profiles_[slab]);
  }
  latest_gauge_ = 1 - latest_gauge_;
  runtime_.submit({"pace", -1, 1, plan_.small_tasks}, JoinRecord{0, record_.profiles_size()},
                  pieces, gauges_[latest_gauge_]);
  if (!is_whole) return;
  unread_substeps_.push_back(substeps_);
  pieces.insert(pieces.end(), field_.sums().begin(), field_.sums().end());
  const StepLog::Slot slot = log_.next_slot();
  runtime_.submit({"diagnostics", -1, 1, plan_.small_tasks}, JoinRecord{slot.at, record_.size()},
                  pieces, slot.page);
}

void PolarModel::read_record(std::span<const double> record) {
  const PolarHealth health = record_.health(record);
  const Row& row =
      rows_.emplace_back(record_.row(next_row_, unread_substeps_.front(), health, record));
  unread_substeps_.pop_front();
  is_finite_ = std::ranges::all_of(row, [](double value) { return std::isfinite(value); });
  for (const Finding& finding : watch_.judge(geometry_, health))
    fail_check(finding.check, next_row_, finding.text);
  ++next_row_;
  health_ = health;
}

std::vector<CaseNote> PolarModel::closing_notes() const {
  return geometry_.is_kinetic ? watch_.describe(health_) : std::vector<CaseNote>{};
}

}  // namespace vlasta
