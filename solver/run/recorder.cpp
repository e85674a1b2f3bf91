#include "solver/run/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/base/clock.hpp"
#include "solver/io/file_names.hpp"

namespace vlasta::inline run {
namespace {

namespace fs = std::filesystem;

double bytes_in(const fs::path& file) {
  std::error_code absent;
  const std::uintmax_t bytes = fs::file_size(file, absent);
  return absent ? 0 : static_cast<double>(bytes);
}

std::vector<Quantity> all_quantities(const Model& model,
                                     std::span<const std::unique_ptr<Plugin>> plugins) {
  std::vector<Quantity> all = model.quantities();
  for (const auto& plugin : plugins)
    std::ranges::move(plugin->quantities(), std::back_inserter(all));
  return all;
}

}  // namespace

Recorder::Recorder(const World& world, const Config& config, Model& model, fs::path folder,
                   std::span<const std::unique_ptr<Plugin>> plugins)
    : world_(world),
      config_(config),
      model_(&model),
      plugins_(plugins),
      folder_(std::move(folder)),
      diagnostics_(world, folder_, all_quantities(model, plugins), config),
      checkpoints_(world, folder_, config) {
  const auto add = [&](const char* name, std::int64_t every, FileKind kind) {
    periodic_.push_back({Series(world, folder_ / name, config), every, kind});
  };
  add(file_names::snapshots, config.output.snapshot_every, FileKind::snapshot);
  add(file_names::moments, config.output.moments_every, FileKind::moments);
  add(file_names::slices, config.output.slices_every, FileKind::slices);
  for (const auto& plugin : plugins) {
    plugin->open(folder_);
    for (const Quantity& quantity : plugin->quantities())
      last_observed_.resize(last_observed_.size() +
                            ArrayShape({"", "", {}, quantity.axes}).columns().size());
  }
  if (!world.is_root()) return;

  earlier_rows_ = diagnostics_.rows_reached_earlier();
  publications_.push_back({folder_ / file_names::diagnostics, [this] {
                             return may_replace_earlier_files() && diagnostics_.publish();
                           }});
  for (Periodic& kind : periodic_)
    publications_.push_back({kind.files.index(), [&kind] { return kind.files.publish_index(); }});
  for (const auto& plugin : plugins) {
    if (plugin->file_name() == nullptr) continue;
    publications_.push_back({folder_ / plugin->file_name(), [this, &plugin] {
                               return may_replace_earlier_files() && plugin->publish();
                             }});
  }
}

/// Within a step, the state that they saw is gone.
void Recorder::keep_observed(Archive& checkpoint) {
  if (!model_->is_within_step() || last_observed_.empty() || !checkpoint.has("observed")) return;
  checkpoint.keep(list_layout("observed", "what plugins added to the last row", "observed_entry",
                              last_observed_.size()),
                  std::span(last_observed_));
}

void Recorder::restore(Checkpoint& checkpoint) {
  restored_step_ = checkpoint_step_ = checkpoint.step();
  checkpoint.restore(diagnostics_, [&](ArrayReader& file) {
    model_->restore(file, checkpoint.step());
    for (const auto& plugin : plugins_) plugin->restore(file, checkpoint.step());
    Archive stored(file);
    keep_observed(stored);
    if (model_->is_within_step() && !last_observed_.empty()) observed_.push_back(last_observed_);
  });
}

void Recorder::append(std::vector<Row> rows) {
  for (Row& row : rows) {
    if (!observed_.empty()) {
      row.insert(row.end(), observed_.front().begin(), observed_.front().end());
      observed_.pop_front();
    }
    const auto bad = std::ranges::find_if(row, [](double value) { return !std::isfinite(value); });
    if (bad != row.end()) {
      throw std::runtime_error(fmt::format(
          "at step {}: {} is not finite ({}). The results before that step are in {}",
          diagnostics_.rows(), diagnostics_.name_of(static_cast<int>(bad - row.begin())), *bad,
          shown_path(folder_).string()));
    }
    diagnostics_.append(row);
  }
}

bool Recorder::may_replace_earlier_files() {
  if (diagnostics_.rows() >= earlier_rows_) return true;
  if (diagnostics_.rows() <= config_.time.steps && !model_->has_converged()) return false;
  // This run has ended, sooner than the earlier one.
  for (const auto& [name, aside] :
       {std::pair{file_names::diagnostics, file_names::longer_diagnostics},
        {file_names::pca, file_names::longer_pca}}) {
    if (fs::exists(folder_ / name)) fs::rename(folder_ / name, folder_ / aside);
  }
  earlier_rows_ = 0;
  return true;
}

bool Recorder::update(const Publication& publication) {
  const auto turn = writer_ ? writer_->take_turn() : std::unique_lock<std::mutex>();
  return publication.update();
}

void Recorder::publish() {
  for (const Publication& publication : publications_) update(publication);
}

void Recorder::publish_now_and_then(double now) {
  // A large file may keep the writer in HDF5 for longer than the workers have tasks.
  constexpr double longest_delay = 5;
  if (writer_ && now < looked_at_ + longest_delay && writer_->is_in_its_turn()) return;
  looked_at_ = now;
  for (Publication& it : publications_) {
    if (!it.pace.is_due(now, diagnostics_.rows())) continue;
    const double began = process_seconds();
    if (update(it)) {
      it.pace.note_written(now, process_seconds() - began, diagnostics_.rows(), bytes_in(it.file));
    }
  }
}

void Recorder::observe(std::int64_t step) {
  last_observed_.clear();
  for (const auto& plugin : plugins_)
    std::ranges::copy(plugin->observe(step), std::back_inserter(last_observed_));
  if (!last_observed_.empty()) observed_.push_back(last_observed_);
  if (!is_last(step) || plugins_.empty()) return;
  // Within the loop, so that the time of a step includes it.
  on_root(world_, [&] {
    for (const Publication& it : std::span(publications_).subspan(1 + periodic_.size())) update(it);
  });
}

bool Recorder::is_last(std::int64_t step) const {
  return step == config_.time.steps || model_->has_converged();
}

bool Recorder::is_due(std::int64_t every, std::int64_t step) const {
  return every > 0 && (step % every == 0 || is_last(step)) && !model_->is_within_step();
}

bool Recorder::checkpoint_is_due(std::int64_t step) const {
  return step != restored_step_ && (step > 0 || step == config_.time.steps) &&
         is_due(config_.output.checkpoint_every.value_or(0), step);
}

void Recorder::write_series_due(std::int64_t step) {
  for (Periodic& kind : periodic_) {
    if (!is_due(kind.every, step)) continue;
    if (!writer_) writer_.emplace(world_);
    kind.files.write(*writer_, step, [&](const PostPart& post) { model_->post(kind.kind, post); });
  }
}

void Recorder::wait_for_series() {
  if (writer_) writer_->wait();
}

double Recorder::state_bytes() const {
  return bytes_of(config_.precision) * static_cast<double>(points_of(config_));
}

void Recorder::write_checkpoint(std::int64_t step, bool ends_the_run) {
  const bool whole = ends_the_run || !checkpoints_.histories_are_long();
  on_root(world_, [&] {
    if (whole) publish();
    // A resumed run writes none of these from before its checkpoint again.
    for (Periodic& kind : periodic_) kind.files.sync();
  });
  checkpoints_.write(step, whole, diagnostics_, [&](ArrayWriter& file) {
    model_->write(FileKind::checkpoint, file);
    for (const auto& plugin : plugins_) plugin->save(file);
    Archive stored;
    keep_observed(stored);
    stored.write(world_, file);
  });
  checkpoint_step_ = step;
}

void Recorder::require_spare_room(std::int64_t step) const {
  if (checkpoint_step_) return;
  on_root(world_, [&] {
    const std::int64_t steps = config_.time.steps;
    const double growth = static_cast<double>(steps + 1) / static_cast<double>(step + 1);
    double rest = 0;
    double histories = 0;
    for (const Publication& it : publications_) histories += bytes_in(it.file);
    // Each is also in a journal, and there twice while it is replaced.
    rest += (3 * growth - 2) * histories;
    for (const Periodic& kind : periodic_) {
      if (kind.every == 0) continue;
      const std::int64_t files = divide_up(steps, kind.every) - step / kind.every;
      rest += static_cast<double>(files) * bytes_in(kind.files.path_of(step - step % kind.every));
    }
    const auto free = static_cast<double>(fs::space(folder_).available);
    if (crowds_out(state_bytes() + histories, rest, free))
      throw std::runtime_error("the disk has no room for it beside the results still to come");
  });
}

}  // namespace vlasta::inline run
