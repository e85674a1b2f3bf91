#include <fmt/format.h>

#include "solver/models/task_model.hpp"

#include "solver/base/failure.hpp"
#include "solver/base/input_error.hpp"

namespace vlasta::inline models {

void TaskModel::declare_state(ArrayLayout layout, std::vector<const DistributedArray*> parts,
                              int first_row) {
  state_.push_back({std::move(layout), std::move(parts), first_row});
}

std::vector<TileRow> TaskModel::State::rows() const {
  std::vector<TileRow> all;
  for (int skipped = first_row; const DistributedArray* part : parts) {
    for (TileRow& row : part->rows()) all.emplace_back(std::move(row)).first_row += skipped;
    skipped += part->tiling().slow.points();
  }
  return all;
}

void TaskModel::keep_state(Archive& file) const {
  for (const State& state : state_) {
    file.keep(state.layout, [&state](const RowVisitor& visitor) {
      std::ranges::for_each(state.rows(), visitor.use);
    });
  }
}

void TaskModel::visit_f(int species, const RowVisitor& visitor) {
  for (const TileRow& row : state_[species].rows()) {
    if (!row.is_copy && visitor.wants(row.columns())) visitor.use(row);
  }
}

bool TaskModel::apply_operators(double dt) {
  for (const Operator& apply : operators_) {
    for (int species = 0; species < std::ssize(state_); ++species) {
      for (const TileRow& row : state_[species].rows()) apply(species, row, dt);
    }
  }
  return has_operators();
}

std::vector<Quantity> TaskModel::quantities() const {
  std::vector<Quantity> described;
  RowWriter row(&described);
  describe_row(row);
  return described;
}

Row TaskModel::blank_row() const {
  RowWriter writer;
  describe_row(writer);
  return Row(writer.row.size());
}

void TaskModel::start() {
  begin_step(0);
  read_input([&] { fill(); });
  begin();
}

void TaskModel::fill_from(ArrayReader& snapshot) {
  Archive file(snapshot);
  keep_state(file);
}

void TaskModel::start_from(ArrayReader& snapshot, std::int64_t step) {
  begin_step(step);
  fill_from(snapshot);
  take_up_state();
}

void TaskModel::restore(ArrayReader& checkpoint, std::int64_t step) {
  begin_step(first_traced_step_ = step);
  Archive file(checkpoint);
  keep_state(file);
  declare_file(FileKind::checkpoint, file);
  resume(checkpoint);
}

void TaskModel::drain() {
  runtime_.wait();
  if (!read_measurements()) throw std::runtime_error("the values are no longer finite");
}

void TaskModel::finish() {
  runtime_.wait();
  read_measurements();
}

Archive TaskModel::archive_of(FileKind kind) {
  Archive archive;
  if (kind != FileKind::slices) declare_file(kind, archive);
  kind == FileKind::checkpoint ? keep_state(archive) : declare_mesh(archive);
  for (int species = 0; species < std::ssize(config_.species_grids); ++species) {
    const auto visit = [this, species](const RowVisitor& visitor) { visit_f(species, visitor); };
    if (kind == FileKind::snapshot) archive.keep(f_layout(species), visit);
    if (kind != FileKind::slices) continue;
    if (species == std::ssize(slices_))
      slices_.emplace_back(context_, config_, config_.species_grids[species],
                           f_layout(species).path);
    Slices& slices = slices_[species];
    slices.put_into(archive, sample_f(species, slices.space_points()), visit);
  }
  return archive;
}

void TaskModel::write(FileKind kind, ArrayWriter& file) {
  archive_of(kind).write(runtime_.world(), file);
}

void TaskModel::post(FileKind kind, const PostPart& post) {
  archive_of(kind).post(staging_, post);
  post([this](const World& world,
              ArrayWriter&) { on_every_rank(world, [&] { runtime_.check_tasks(); }); },
       0);
}

void TaskModel::begin_step(std::int64_t step) {
  runtime_.check_tasks();
  step_ = step;
  const std::int64_t first = std::max(config_.trace.first_step, first_traced_step_);
  const std::int64_t last = config_.trace.last_step.value_or(first + context_.traced_steps);
  runtime_.begin_step(step, context_.traced_steps > 0 && first <= step && step <= last);
}

void TaskModel::read_input(const std::function<void()>& read) const {
  if (runtime_.is_dry()) return;
  std::string fault;
  try {
    read();
  } catch (const InputError& error) {
    fault = error.what();
  }
  for (const std::string& of_rank : runtime_.world().gather(fault)) {
    if (!of_rank.empty()) throw InputError(of_rank);
  }
}

void TaskModel::fail_check(std::string_view name, std::int64_t step, std::string_view finding) {
  if (failed_check_) return;
  failed_check_ = config_.checks.verdict(name, fmt::format("at step {}: {}", step, finding));
}

int TaskModel::steps_a_page() const {
  const std::int64_t points_a_page =
      context_.plan.gpu_workers > 0 && !context_.plan.tiles_travel ? 1L << 32 : 1L << 26;
  return static_cast<int>(std::clamp<std::int64_t>(points_a_page / points_of(config_), 1, 64));
}

}  // namespace vlasta::inline models
