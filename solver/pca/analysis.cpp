#include "solver/pca/analysis.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "solver/models/state_files.hpp"

namespace vlasta::pca {
namespace {

/// While a time is a large share of all samples, the search for its directions is made twice.
constexpr int times_searched_twice = 4;

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

}  // namespace

Analysis::Keeper::Keeper(const Dimensions& size, int components, const std::filesystem::path& file)
    : settled(size.frame_size(size.kept)),
      summary(TrialSummary::size_for(size.trial())),
      turn(static_cast<std::size_t>(size.kept) * size.trial()),
      history(size, components, file) {
  // Any orthonormal directions will do while they carry nothing.
  const HostView<double> frame = settled.overwrite();
  for (int axis = 0; axis < size.kept; ++axis) size.directions(frame)(axis, axis) = 1;
}

Analysis::Analysis(const ModelContext& context, TaskModel& model, int species,
                   const std::filesystem::path& file)
    : runtime_(context.runtime),
      config_(context.config),
      species_(config_.species[species]),
      has_gpus_(context.plan.gpu_workers > 0),
      visit_([&model, species](const StateVisitor& it) { model.visit_state(species, it); }),
      group_(species_.name + "/"),
      shape_(config_, species_),
      work_(config_, context.plan),
      small_tasks_{species_.name, -1, 2, context.plan.small_tasks},
      trial_(shape_.size.frame_size(shape_.size.trial())),
      probes_(runtime_, shape_, work_, Product::probes, small_tasks_),
      directions_(runtime_, shape_, work_, Product::directions, small_tasks_),
      coefficients_(runtime_, shape_, work_, Product::coefficients, small_tasks_) {
  runtime_.reserve_scratch(work_.cpu_scratch(shape_), work_.gpu_scratch(shape_));
  if constexpr (built_with_cuda) runtime_.on_each_gpu([](Cuda& device) { start_blas(device); });
  if (runtime_.world().is_root()) keeper_.emplace(shape_.size, config_.pca.components, file);
}

void Analysis::sample(int time) {
  const Dimensions& size = shape_.size;
  if (keeper_) {
    runtime_.submit(small_tasks_, OpenTrial{size, static_cast<std::uint64_t>(time)},
                    keeper_->settled, trial_);
  }
  share_trial();
  for (int searches = time < times_searched_twice ? 2 : 1; searches > 0; --searches) {
    probes_.submit(visit_, trial_, trial_);
    runtime_.submit(small_tasks_, SetFirstProbe{size}, probes_.result());
    directions_.submit(visit_, trial_, probes_.result());
    const double weight = searches > 1 ? 0 : 1 / ((time + 1.0) * size.samples);
    if (keeper_)
      runtime_.submit(small_tasks_, ImproveTrial{size, weight}, directions_.result(), trial_);
    share_trial();
  }
  coefficients_.submit(visit_, trial_, trial_);
  if (!keeper_) return;
  runtime_.submit(small_tasks_, SummariseTrial{size}, keeper_->settled, trial_,
                  coefficients_.result(), keeper_->summary);
  is_settled_ = false;
  // Later, these copies to the host would wait behind all the steps queued on a GPU.
  if (has_gpus_) {
    coefficients_.result().read();
    keeper_->summary.read();
  }
}

/// Devices round differently, and directions that only rounding fills must be the same on all ranks.
void Analysis::share_trial() {
  for (int rank = 1; rank < runtime_.world().size(); ++rank) {
    const int from = rank - static_cast<int>(std::bit_floor(static_cast<unsigned>(rank)));
    runtime_.move(&trial_, from, &trial_, rank, small_tasks_.priority);
  }
}

void Analysis::settle() {
  if (std::exchange(is_settled_, true)) return;
  {
    const HostView<const double> product = coefficients_.result().read();
    const HostView<const double> summary = keeper_->summary.read();
    runtime_.check_tasks();
    is_finite_ = all_finite(summary) && all_finite(product.last(1));
    if (!is_finite_) return;
    keeper_->history.add(product, {summary, shape_.size.trial()}, keeper_->turn.overwrite());
  }
  runtime_.submit(small_tasks_, SettleTrial{shape_.size}, trial_, keeper_->turn, keeper_->settled);
}

void Analysis::write_results(ArrayFile& file) {
  const HostView<const double> frame = keeper_->settled.read();
  pca::write_results(file, ResultLayouts(config_, species_, times()), shape_.size.directions(frame),
                     shape_.size.mean(frame), keeper_->history);
}

ArrayLayout Analysis::saved_frame() const {
  return {group_ + "pca_frame",
          "the kept directions, a row a feature, and then the mean",
          {},
          {counting("pca_row", shape_.size.features), counting("pca_column", shape_.size.kept + 1)}};
}

void Analysis::declare_saved(ArrayWriter& checkpoint, int times) const {
  checkpoint.declare(saved_frame());
  for (const ArrayLayout& layout : History::layouts(shape_.size, times, group_))
    checkpoint.declare(layout);
}

void Analysis::save(ArrayWriter& checkpoint) {
  const ArrayLayout layout = saved_frame();
  const HostView<const double> frame = keeper_->settled.read();
  checkpoint.write(layout.path, whole_patch(layout, std::span(frame)));
  keeper_->history.save(checkpoint, group_);
}

void Analysis::restore(ArrayReader& checkpoint, int times) {
  if (!keeper_) return;
  const ArrayLayout layout = saved_frame();
  const HostView<double> frame = keeper_->settled.overwrite();
  checkpoint.read(layout, whole_patch(layout, std::span(frame)));
  keeper_->history.restore(checkpoint, times, group_);
}

}  // namespace vlasta::pca
