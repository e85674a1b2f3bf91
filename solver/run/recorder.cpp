#include "solver/run/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/models/grids.hpp"
#include "solver/output/file_names.hpp"
#include "solver/run/clock.hpp"

namespace vlasta {
namespace {

namespace fs = std::filesystem;

double bytes_in(const fs::path& file) {
  std::error_code absent;
  const std::uintmax_t bytes = fs::file_size(file, absent);
  return absent ? 0 : static_cast<double>(bytes);
}

}  // namespace

Recorder::Recorder(const World& world, const Config& config, Model& model, fs::path folder,
                   Pca* pca)
    : world_(world),
      config_(config),
      model_(model),
      pca_(pca),
      folder_(std::move(folder)),
      diagnostics_(world, folder_, model.quantities(), config),
      checkpoints_(world, folder_, config) {
  const auto add = [&](const char* name, std::int64_t every, void (Model::*write)(ArrayWriter&)) {
    periodic_.push_back({Series(world, folder_ / name, config), every, write});
  };
  add(file_names::snapshots, config.output.snapshot_every, &Model::write_snapshot);
  add(file_names::moments, config.output.moments_every, &Model::write_moments);
  add(file_names::slices, config.output.slices_every, &Model::write_slices);
  if (!world.is_root()) return;

  earlier_rows_ = diagnostics_.rows_reached_earlier();
  publications_.push_back({folder_ / file_names::diagnostics, [this] {
                             return may_replace_earlier_files() && diagnostics_.publish();
                           }});
  for (Periodic& kind : periodic_)
    publications_.push_back({kind.files.index(), [&kind] { return kind.files.publish_index(); }});
  if (pca == nullptr) return;
  publications_.push_back({folder_ / file_names::pca,
                           [this] { return may_replace_earlier_files() && pca_->publish(); }});
}

void Recorder::restore(Checkpoint& checkpoint) {
  restored_step_ = checkpoint_step_ = checkpoint.step();
  checkpoint.restore(diagnostics_, [&](ArrayReader& file) {
    model_.restore(file, checkpoint.step());
    if (pca_ != nullptr) pca_->restore(file, checkpoint.step());
  });
}

void Recorder::take_rows() {
  for (const Row& row : model_.take_rows()) {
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
  if (diagnostics_.rows() <= config_.time.steps) return false;
  // This run has ended, sooner than the earlier one.
  for (const auto& [name, aside] :
       {std::pair{file_names::diagnostics, file_names::longer_diagnostics},
        {file_names::pca, file_names::longer_pca}}) {
    if (fs::exists(folder_ / name)) fs::rename(folder_ / name, folder_ / aside);
  }
  earlier_rows_ = 0;
  return true;
}

void Recorder::publish() {
  for (const Publication& publication : publications_) publication.update();
}

void Recorder::publish_now_and_then(double now) {
  for (Publication& it : publications_) {
    if (!it.pace.is_due(now, diagnostics_.rows())) continue;
    const double began = process_seconds();
    if (it.update()) {
      it.pace.note_written(now, process_seconds() - began, diagnostics_.rows(), bytes_in(it.file));
    }
  }
}

void Recorder::sample(std::int64_t step) {
  if (pca_ == nullptr) return;
  pca_->sample(step);
  // Within the loop, so that the time of a step includes it.
  if (step == config_.time.steps) on_root(world_, [&] { publications_.back().update(); });
}

bool Recorder::is_due(std::int64_t every, std::int64_t step) const {
  return every > 0 && (step % every == 0 || step == config_.time.steps) && !model_.is_within_step();
}

bool Recorder::checkpoint_is_due(std::int64_t step) const {
  return step != restored_step_ && (step > 0 || step == config_.time.steps) &&
         is_due(config_.output.checkpoint_every.value_or(0), step);
}

bool Recorder::anything_due(std::int64_t step) const {
  return checkpoint_is_due(step) ||
         std::ranges::any_of(periodic_, [&](const Periodic& it) { return is_due(it.every, step); });
}

void Recorder::write_series_due(std::int64_t step) {
  for (Periodic& kind : periodic_) {
    if (!is_due(kind.every, step)) continue;
    kind.files.write(step, [&](ArrayWriter& file) { (model_.*kind.write)(file); });
  }
}

double Recorder::state_bytes() const {
  return bytes_of(config_.scheme.precision) * static_cast<double>(points_of(config_));
}

void Recorder::write_checkpoint(std::int64_t step, bool ends_the_run) {
  const bool whole = ends_the_run || !checkpoints_.histories_are_long();
  on_root(world_, [&] {
    if (whole) publish();
    // A resumed run writes none of these from before its checkpoint again.
    for (Periodic& kind : periodic_) kind.files.sync();
  });
  checkpoints_.write(step, whole, diagnostics_, [&](ArrayWriter& file) {
    model_.save(file);
    if (pca_ != nullptr) pca_->save(file);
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

}  // namespace vlasta
