#include "solver/models/polar/polar_model.hpp"

#include "codelets/fill/join.hpp"
#include "codelets/polar/moment_codelets.hpp"
#include "solver/array/host_fill.hpp"
#include "solver/config/limits.hpp"
#include "solver/models/polar/mapped_record.hpp"
#include "solver/models/polar/substeps.hpp"
#include "solver/models/polar/torus_record.hpp"
#include "solver/operators/mapped_field.hpp"
#include "solver/operators/polar_field.hpp"

namespace vlasta::inline models::polar {

PolarModel::PolarModel(const ModelContext& context, const PolarConfig& config)
    : TaskModel(context, config),
      config_(config),
      geometry_(config, group(), groups()),
      cuts_(geometry_, context.plan),
      mu_levels_(polar::mu_levels(config, geometry_)),
      field_(make_field()),
      radii_(coordinate_arrays({config.space_axes.data(), 1})),
      velocities_(coordinate_arrays({&geometry_.v, 1})),
      // Every rank holds all of the guiding centres' one plane.
      moments_(context, "z block",
               Tiling::of_field(config.space_axes, cuts_.z_blocks, geometry_.sum_kinds(), 0,
                                geometry_.mu.points),
               geometry_.is_kinetic ? RankGrid{1, context.plan.ranks, {}, tiling().slow.owners()}
                                    : RankGrid{},
               1),
      record_(make_record()),
      log_(record_->size(),
           std::min(steps_a_page(),
                    static_cast<int>(divide_up<std::size_t>(1 << 20, record_->size()))),
           [this](std::span<const double> record) { read_record(record); }),
      pace_of_waves_(pace_of_waves(config_, PolarGeometry(config_))),
      gauges_{Buffer(record_->profiles_size()), Buffer(record_->profiles_size())} {
  const std::size_t of_layer = record_->profiles_size() / geometry_.layers;
  for (int block = 0; block < cuts_.count(); ++block)
    profiles_.emplace_back(of_layer * cuts_.layers_in(block));
  runtime_.reserve_scratch(of_layer * cuts_.thickest, 0);
  if (groups() == 1) return;
  all_profiles_.emplace(context, "profiles", Tiling::of_values(record_->profiles_size()),
                        context.plan.column_grid(), leads_group() ? 1 : 0);
}

std::unique_ptr<PlaneField> PolarModel::make_field() const {
  if (config_.mapped)
    return std::make_unique<MappedField>(context_, config_.mapped->problem, config_.mapped->bounds,
                                         config_.space_axes);
  return std::make_unique<PolarField>(context_, field_problem(config_, geometry_),
                                      config_.space_axes, cuts_.z_blocks, cuts_.wave_blocks,
                                      cuts_.line_blocks,
                                      groups() > 1 ? std::optional(leads_group()) : std::nullopt);
}

std::unique_ptr<PolarRecord> PolarModel::make_record() const {
  if (config_.mapped) return std::make_unique<MappedRecord>(config_, geometry_, field_->waves());
  if (config_.torus) return std::make_unique<TorusRecord>(config_, geometry_, field_->waves());
  return std::make_unique<PolarRecord>(config_, geometry_, field_->waves());
}

void PolarModel::declare_levels(std::vector<const DistributedArray*> levels) {
  levels_ = std::move(levels);
  ArrayLayout layout = geometry_.is_kinetic ? space_layout("ions/f", "distribution function")
                                            : space_layout("density", "density of guiding centres");
  layout.slow_axes = coordinates_of(config_.species_grids[0].velocity_axes);
  declare_state(layout, levels_, geometry_.first_level * geometry_.v.points);
}

std::vector<double> PolarModel::equilibrium_at(int plane, int level) const {
  return equilibrium(config_, geometry_, plane, level);
}

void PolarModel::fill() {
  const std::vector<Axis> axes = phase_axes(config_, config_.species_grids[0]);
  const std::size_t nodes = tiling().fast.points();
  for (int level = 0; level < geometry_.mu.points; ++level) {
    const auto sample = [&](int first_plane, std::span<double> values) {
      config_.initial.sample(axes,
                             ((geometry_.first_level + level) * geometry_.v.points + first_plane) *
                                 std::int64_t{tiling().fast.points()},
                             values);
      for (std::size_t first = 0; geometry_.is_kinetic && first < values.size(); first += nodes) {
        const std::vector<double> profile = equilibrium_at(first_plane++, level);
        for (std::size_t row = first; row < first + nodes; row += profile.size()) {
          for (std::size_t node = 0; node < profile.size(); ++node)
            values[row + node] = profile[node] * (1 + values[row + node]);
        }
      }
    };
    fill_on_host(levels_[level]->rows(), sample, context_.host_threads);
  }
}

void PolarModel::take_up_state() {
  next_row_ = step_;
  field_->start_afresh();
  observe(/*is_whole=*/true);
  pace_of_flow_ = pace_of_flow(0);
}

void PolarModel::begin() {
  observe(/*is_whole=*/true);
  pace_of_flow_ = pace_of_flow(0);
  // A flow that is not finite is reported as such, and waves that are too fast by their own check.
  if (!std::isfinite(pace_of_flow_) || pace_of_flow_ <= pace_of_waves_) return;
  if (const auto finding = too_many_substeps(config_, pace_of_flow_, "the initial flow"))
    refuse_unsound(config_, "time_step", *finding);
}

void PolarModel::advance() {
  begin_step(step_ + 1);
  substeps_ = 0;
  for (double left = config_.time.dt; left > 0;) {
    const int parts = parts_of(left);
    move_by(left / parts);
    apply_operators(left / parts);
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
  const double most = runtime_.is_dry() ? most_substeps : limits::substeps;
  return static_cast<int>(std::clamp(std::ceil(left * pace), 1.0, most - substeps_));
}

double PolarModel::pace_of_flow(int back) {
  // The strain is that of the very first level.
  const double own = record_->pace(gauges_[(latest_gauge_ + back) % 2].read());
  const double pace = geometry_.takes_differences || group() == 0 ? own : 0;
  return largest_on_any_rank(runtime_.world(), {&pace, 1});
}

bool PolarModel::read_measurements() {
  log_.flush();
  return is_finite_;
}

void PolarModel::sum_row(const PartWriter& writer, int /*level*/, const TileRow& row,
                         int first_node, Buffer& sums) {
  writer.submit(row.options, SumOverV{row.shape, row.first_row, first_node}, row.tiles, velocities_,
                Buffers(), sums);
}

void PolarModel::sum_moments(int level, const DistributedArray& f) {
  for (int block = 0; block < cuts_.count() && !f.own_columns().empty(); ++block) {
    Buffer& sums = moments_.term(0, block, level);
    in_parts(context_, cuts_.line_blocks, sums, [&](const PartWriter& writer, int part) {
      const TileRow row = f.row(block * cuts_.line_blocks + part);
      sum_row(writer, level, row, row.first_column - cuts_.z_blocks.block(block).begin, sums);
    });
  }
  groups() > 1 ? moments_.reduce_among_holders({level, level + 1})
               : moments_.reduce(2, Range{level, level + 1});
}

void PolarModel::observe(bool is_whole) {
  for (int level = 0; level < geometry_.mu.points; ++level) sum_moments(level, *levels_[level]);
  solve_field({.parallel_field = geometry_.takes_differences || config_.torus, .sums = is_whole});
  SumProfiles codelet{
      geometry_.grid,           0, {}, {}, geometry_.takes_differences ? geometry_.v.spacing() : 0,
      geometry_.profile_kinds()};
  for (const PolarProblem::MuLevel& level : mu_levels_) {
    // A torus has this energy in its sums already, and its own heat flux.
    codelet.mu.push_back(config_.torus ? 0 : level.mu);
    codelet.weights.push_back(level.weight);
  }
  Buffers pieces;
  const std::vector<Range> parts = field_->ring_parts();
  for (int block = 0; block < cuts_.count(); ++block) {
    codelet.layers = cuts_.layers_in(block);
    const auto sum_part = [&](const PartWriter& writer, int part) {
      codelet.rings = parts[part];
      writer.submit(context_.small_task("z block", 1, block), codelet, moments().row(block).tiles,
                    flow().row(block).tiles, radii_, profiles_[block]);
    };
    in_parts(context_, static_cast<int>(parts.size()), profiles_[block], sum_part);
    add_profiles(block, profiles_[block]);
    pieces.push_back(&profiles_[block]);
  }
  latest_gauge_ = 1 - latest_gauge_;
  runtime_.submit(context_.small_task("pace", 1), JoinRecord{0, record_->profiles_size()}, pieces,
                  gauges_[latest_gauge_]);
  if (!is_whole) return;
  unread_substeps_.push_back(substeps_);
  if (all_profiles_) {
    if (leads_group()) {
      runtime_.submit(context_.small_task("profiles", 1), JoinRecord{0, record_->profiles_size()},
                      pieces, all_profiles_->term(0));
    }
    all_profiles_->reduce(1);
    pieces = {all_profiles_->sum().tile()};
  }
  pieces.insert(pieces.end(), field_->sums().begin(), field_->sums().end());
  const StepLog::Slot slot = log_.next_slot();
  runtime_.submit(context_.small_task("diagnostics", 1), JoinRecord{slot.at, record_->size()},
                  pieces, slot.page);
}

void PolarModel::read_record(std::span<const double> record) {
  const PolarHealth health = record_->read(next_row_, record);
  RowWriter writer;
  record_->write_row(writer, next_row_, unread_substeps_.front(), health, record);
  const Row& row = rows_.emplace_back(std::move(writer.row));
  unread_substeps_.pop_front();
  is_finite_ = std::ranges::all_of(row, [](double value) { return std::isfinite(value); });
  for (const Finding& finding : watch_.judge(geometry_, health))
    fail_check(finding.check, next_row_, finding.text);
  ++next_row_;
  health_ = health;
}

std::vector<CaseNote> PolarModel::closing_notes() const {
  return geometry_.is_kinetic && !config_.torus ? watch_.describe(health_)
                                                : std::vector<CaseNote>{};
}

void PolarModel::describe_row(RowWriter& row) const {
  record_->write_row(row, 0, 0, {}, std::vector<double>(record_->size()));
}

}  // namespace vlasta::inline models::polar
