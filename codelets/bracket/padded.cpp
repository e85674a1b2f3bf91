#include "codelets/bracket/padded.hpp"

#include <stdexcept>

namespace vlasta::inline codelets {

PaddedSteps::PaddedSteps(const BracketShape& shape, int chunk)
    : shape_(shape),
      chunk_(chunk),
      backward_(transforms_of(FftKind::backward, chunk * (shape.potentials + shape.velocities))) {
  if (plane().highest_y == 0)
    throw std::logic_error("a plane with no waves along y has no bracket");
  if (shape.velocities > 0)
    forward_ = transforms_of(FftKind::forward, chunk * divide_up(shape.velocities, 2));
}

PaddedSteps::Transforms PaddedSteps::transforms_of(FftKind kind, int planes) const {
  const auto batch = [&](int points, int count, const FftLayout& layout) {
    return FftBatch({kind, {points}, planes * count, layout, layout, true, shape_.precision});
  };
  return {batch(plane().padded_x, plane().rows(), {plane().padded_x}),
          batch(plane().padded_y, plane().padded_x, {1, planes * plane().padded_x})};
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

std::size_t PaddedSteps::gradients_size(const BracketShape& shape) {
  return doubles_for(2 * shape.plane.padded_points() * (shape.potentials + shape.velocities),
                     shape.precision);
}

std::size_t PaddedSteps::group_size(const BracketShape& shape) {
  return gradients_size(shape) +
         gradients_size({shape.plane, divide_up(shape.velocities, 2), 0, shape.precision});
}

int PaddedSteps::chunk_for_gpu(const BracketShape& shape, int groups, double doubles) {
  const double that_fit = std::min(doubles, 0x1p26) / static_cast<double>(group_size(shape));
  const int most = static_cast<int>(std::clamp<double>(that_fit, 1, groups));
  const auto cost = [&](int chunk) { return divide_up(groups, chunk) * (chunk + 0.05 * most); };
  int best = most;
  for (int chunk = most - 1; chunk > 0; --chunk) {
    if (cost(chunk) < cost(best)) best = chunk;
  }
  return best;
}

}  // namespace vlasta::inline codelets
