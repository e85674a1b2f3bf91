#include "solver/run/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/output/file_names.hpp"
#include "solver/run/clock.hpp"

namespace vlasta {
namespace {

constexpr double shortest_publication_gap = 1;
constexpr double publication_share_of_time = 0.02;

}  // namespace

Recorder::Recorder(const World& world, const Config& config, Model& model,
                   std::filesystem::path folder, Pca* pca)
    : world_(world),
      config_(config),
      model_(model),
      pca_(pca),
      folder_(std::move(folder)),
      diagnostics_(world, folder_, model.quantities(), config.output) {
  const auto add = [&](const char* name, std::int64_t every, void (Model::*write)(ArrayWriter&)) {
    periodic_.push_back({Series(world, folder_ / name, config.time.dt), every, write});
  };
  add(file_names::snapshots, config.output.snapshot_every, &Model::write_snapshot);
  add(file_names::moments, config.output.moments_every, &Model::write_moments);
  add(file_names::slices, config.output.slices_every, &Model::write_slices);
}

void Recorder::restore(Checkpoint& checkpoint) {
  restored_step_ = checkpoint.step();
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
          folder_.string()));
    }
    diagnostics_.append(row);
  }
}

void Recorder::publish() {
  if (!world_.is_root()) return;
  const double began = process_seconds();
  diagnostics_.publish();
  for (Periodic& kind : periodic_) kind.files.publish_index();
  if (pca_ != nullptr) pca_->publish();
  const double cost = process_seconds() - began;
  next_publication_ = began + std::max(shortest_publication_gap, cost / publication_share_of_time);
}

void Recorder::publish_now_and_then(double now) {
  if (!next_publication_) next_publication_ = now + shortest_publication_gap;
  if (now >= *next_publication_) publish();
}

void Recorder::sample(std::int64_t step) {
  if (pca_ == nullptr) return;
  pca_->sample(step);
  // Within the loop, so that the time of a step includes it.
  if (step == config_.time.steps) on_root(world_, [&] { pca_->publish(); });
}

bool Recorder::is_due(std::int64_t every, std::int64_t step) const {
  return every > 0 && (step % every == 0 || step == config_.time.steps);
}

bool Recorder::checkpoint_is_due(std::int64_t step) const {
  const std::int64_t every = config_.output.checkpoint_every.value_or(0);
  if (step == restored_step_) return false;
  // A finished run must not leave an older checkpoint: resuming from it would undo results.
  if (step == config_.time.steps) return every > 0 || restored_step_;
  return step > 0 && is_due(every, step);
}

bool Recorder::anything_due(std::int64_t step) const {
  return checkpoint_is_due(step) ||
         std::ranges::any_of(periodic_, [&](const Periodic& it) { return is_due(it.every, step); });
}

void Recorder::write_due(std::int64_t step, bool stopping) {
  for (Periodic& kind : periodic_) {
    if (!is_due(kind.every, step) || model_.is_within_step()) continue;
    kind.files.write(step, [&](ArrayWriter& file) { (model_.*kind.write)(file); });
  }
  if (!stopping && !checkpoint_is_due(step)) return;
  // A resumed run writes nothing from before its checkpoint again, so that must be safe first.
  on_root(world_, [&] {
    publish();
    for (Periodic& kind : periodic_) kind.files.sync();
  });
  write_checkpoint(world_, folder_ / file_names::checkpoint, config_, step, diagnostics_,
                   [&](ArrayWriter& file) {
                     model_.save(file);
                     if (pca_ != nullptr) pca_->save(file);
                   });
}

}  // namespace vlasta
