#include "solver/analysis/pca/trial.hpp"

#include <algorithm>
#include <cmath>

namespace vlasta::pca {
namespace {

/// The state along the last `width` directions of a trial frame.
MultiplyStrip along_directions(const PcaShape& shape, const Dimensions& size, int width,
                               bool sums_squares) {
  return {.kept = shape.samples,
          .summed = shape.features,
          .sums_squares = sums_squares,
          .mean_offset = size.mean_offset(size.trial()),
          .factor_place = {static_cast<std::size_t>(size.trial() - width), size.features, width,
                           size.trial()}};
}

MultiplyStrip times_probes(const PcaShape& shape, const Dimensions& size) {
  return {.kept = shape.features,
          .summed = shape.samples,
          .keeps_features = true,
          .mean_offset = size.mean_offset(size.trial()),
          .factor_place = {0, size.samples, size.probes()}};
}

}  // namespace

Trial::Trial(const Subject& subject, const Dimensions& size, MomentWeighting* weighting)
    : subject_(subject),
      size_(size),
      weighting_(weighting),
      frame_(size.frame_size(size.trial())),
      probes_(subject, along_directions(subject.shape, size, size.probes(), false)),
      directions_(subject, times_probes(subject.shape, size)),
      coefficients_(subject, along_directions(subject.shape, size, size.trial(), true)),
      summary_(TrialSummary::size_for(size.trial())),
      turn_(static_cast<std::size_t>(size.kept) * size.trial()) {
  if (weighting != nullptr) shown_.emplace(frame_.size());
}

void Trial::open(Buffer& settled, int time) {
  if (std::exchange(is_open_, true)) return;
  subject_.submit(OpenTrial{size_, static_cast<std::uint64_t>(time)}, settled, frame_);
  show_frame();
}

void Trial::submit(Buffer* settled, int time, int searches) {
  const bool is_root = settled != nullptr;
  if (is_root) open(*settled, time);
  is_open_ = false;
  share_frame();
  while (searches-- > 0) {
    probes_.submit(frame(), frame());
    subject_.submit(SetFirstProbe{size_}, probes_.result());
    directions_.submit(frame(), probes_.result());
    if (is_root) {
      Buffer& found = directions_.result();
      if (searches == 0) subject_.submit(MoveMean{size_, time}, found, frame_);
      if (weighting_ != nullptr) weighting_->apply_to_product(size_, found);
      if (size_.fresh > 0) subject_.submit(ImproveTrial{size_}, found, frame_);
      show_frame();
    }
    share_frame();
  }
  coefficients_.submit(frame(), frame());
  if (is_root)
    subject_.submit(SummariseTrial{size_}, *settled, frame(), coefficients_.result(), summary_);
}

void Trial::show_frame() {
  if (weighting_ != nullptr) weighting_->apply_to_frame(size_, frame_, *shown_);
}

/// Devices round differently, and directions that rounding fills must be the same on all ranks.
void Trial::share_frame() { broadcast(subject_.runtime, frame(), subject_.small_tasks.priority); }

double Trial::weakest_fresh_scatter() {
  const HostView<const double> values = summary_.read();
  const TrialSummary summary(values, size_.trial());
  // The first follows the mean, however little that moves.
  double weakest = size_.fresh > 1 ? INFINITY : 0;
  for (int axis = size_.kept + 1; axis < size_.trial(); ++axis)
    weakest = std::min(summary.gram(axis, axis), weakest);
  return weakest;
}

bool Trial::add_to(History& history) {
  const HostView<const double> product = coefficients_.result().read();
  const HostView<const double> summary = summary_.read();
  const double of_moments = weighting_ != nullptr ? weighting_->scatter().read()[0] : 0;
  subject_.runtime.check_tasks();
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!std::ranges::all_of(summary, is_finite) || !is_finite(product.back() + of_moments))
    return false;
  history.add(product, of_moments, {summary, size_.trial()}, turn_.overwrite().subspan(0));
  return true;
}

void Trial::settle(Buffer& settled) { subject_.submit(SettleTrial{size_}, frame_, turn_, settled); }

}  // namespace vlasta::pca
