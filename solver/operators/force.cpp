#include "solver/operators/force.hpp"

#include "codelets/halo/routes.hpp"
#include "solver/array/reduce.hpp"
#include "solver/base/failure.hpp"

namespace vlasta::inline operators {

namespace {

void require_within(double size, double promised) {
  if (std::isfinite(size) && size > promised) {
    throw SharedFailure(
        "the field has grown far faster than before, and a kick has passed its halos. "
        "Resume with runtime.exchange = \"transpose\"");
  }
}

}  // namespace

Buffer& Force::tile_at(int point) const {
  return *field_->tile(field_->tiling().fast.block_holding(point), level_);
}

Rates Force::rates_at(int point, int components) const {
  const Tiling& tiling = field_->tiling();
  const int block = tiling.fast.block_holding(point);
  const std::size_t stride = tiling.stride_in(block);
  return {components, stride, first_ * stride + point - tiling.fast.block(block).begin};
}

double Force::settle(Largest& largest) const {
  if (!largest.on_any_rank)
    largest.on_any_rank = largest_on_any_rank(field_->context().runtime.world(), largest.values());
  return *largest.on_any_rank;
}

int Force::halo_cells(Range components, double scale, int points) {
  const Components key{components.begin, components.end};
  if (!largest_.contains(key)) {
    const int first = field_->tiling().slow.block(level_).begin + first_;
    largest_[key] = {field_->later({first + components.begin, first + components.end})};
  }
  Largest& largest = largest_[key];
  const auto cells_for = [&](double size) {
    return HaloRoutes::cells_for(size * std::abs(scale), points);
  };
  // A halo is then as wide as waiting would have made it, so the bits are the same.
  if (const auto known = bounds_.find(key); known != bounds_.end()) {
    const int cells = cells_for(known->second.second);
    if (cells == cells_for(known->second.first)) {
      if (cells <= points) largest.promised = std::min(largest.promised, cells / std::abs(scale));
      return cells;
    }
  }
  return cells_for(settle(largest));
}

void Force::follow(Force& earlier, double time, std::optional<Plasma> plasma) {
  time_ = time;
  for (auto& [key, largest] : earlier.largest_) {
    const double size = earlier.settle(largest);
    require_within(size, largest.promised);
    if (!plasma) continue;
    const std::vector<double>& last = before_[key] = largest.values();
    const auto before = earlier.before_.find(key);
    if (before == earlier.before_.end() || earlier.time_ == 0) continue;
    std::vector<double>& steps = before->second;
    std::ranges::transform(last, steps, steps.begin(), std::minus());
    const double pace =
        largest_on_any_rank(field_->context().runtime.world(), steps) / earlier.time_;
    const double change =
        time * (3 * pace + 2 * plasma->current + 2 * plasma->frequency_squared * time * size);
    if (std::isfinite(change)) bounds_[key] = {std::max(size - change, 0.0), size + change};
  }
}

void Force::check_promise() {
  for (const auto& [key, largest] : largest_) {
    for (const double value : largest.values()) require_within(std::abs(value), largest.promised);
  }
}

}  // namespace vlasta::inline operators
