#include "codelets/bracket/padded.hpp"

#include <stdexcept>

namespace vlasta::inline codelets {

PaddedSteps::PaddedSteps(const WavePlane& plane, int velocities, int chunk)
    : plane_(plane),
      velocities_(velocities),
      chunk_(chunk),
      backward_(transforms_of(FftKind::backward, chunk * (velocities + 1))) {
  if (plane.highest_y == 0) throw std::logic_error("a plane with no waves along y has no bracket");
  if (velocities > 0) forward_ = transforms_of(FftKind::forward, chunk * divide_up(velocities, 2));
}

PaddedSteps::Transforms PaddedSteps::transforms_of(FftKind kind, int planes) const {
  const FftLayout rows{plane_.padded_x};
  const FftLayout columns{1, planes * plane_.padded_x};
  return {FftBatch({kind, {plane_.padded_x}, planes * plane_.rows(), rows, rows, true}),
          FftBatch({kind, {plane_.padded_y}, planes * plane_.padded_x, columns, columns, true})};
}

void PaddedSteps::plan([[maybe_unused]] Cuda& device) {
  if constexpr (built_with_cuda) {
    for (Transforms* both : {&backward_, forward_ ? &*forward_ : nullptr}) {
      if (both == nullptr) continue;
      both->along_x.plan(device);
      both->along_y.plan(device);
    }
  }
}

std::size_t PaddedSteps::gradients_size(const WavePlane& plane, int velocities) {
  return 2 * plane.padded_points() * (1 + velocities);
}

std::size_t PaddedSteps::group_size(const WavePlane& plane, int velocities) {
  return gradients_size(plane, velocities + divide_up(velocities, 2));
}

int PaddedSteps::chunk_for_gpu(const WavePlane& plane, int velocities, int groups, double values) {
  const double that_fit =
      std::min(values, 0x1p26) / static_cast<double>(group_size(plane, velocities));
  const int most = static_cast<int>(std::clamp<double>(that_fit, 1, groups));
  const auto cost = [&](int chunk) { return divide_up(groups, chunk) * (chunk + 0.05 * most); };
  int best = most;
  for (int chunk = most - 1; chunk > 0; --chunk) {
    if (cost(chunk) < cost(best)) best = chunk;
  }
  return best;
}

PaddedPlanes PaddedSteps::gradients(double* values) const {
  return {amplitudes(values), plane_.padded_x, chunk_, velocities_ + 1};
}

PaddedPlanes PaddedSteps::products(const PaddedWork& work) const {
  return {amplitudes(work.points + gradients_size()), plane_.padded_x, chunk_,
          divide_up(velocities_, 2)};
}

}  // namespace vlasta::inline codelets
