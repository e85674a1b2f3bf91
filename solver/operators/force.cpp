#include "solver/operators/force.hpp"

#include "solver/array/reduce.hpp"

namespace vlasta::inline operators {

Buffer& Force::tile_at(int point) const {
  return *field_->tile(field_->tiling().fast.block_holding(point), level_);
}

Rates Force::rates_at(int point, int components) const {
  const Tiling& tiling = field_->tiling();
  const int block = tiling.fast.block_holding(point);
  const std::size_t stride = tiling.stride_in(block);
  return {components, stride, first_ * stride + point - tiling.fast.block(block).begin};
}

double Force::largest(Range components) {
  if (!largest_ || largest_->first != components) {
    const int first = field_->tiling().slow.block(level_).begin + first_;
    largest_ = {
        components,
        largest_on_any_rank(field_->context().runtime.world(),
                            field_->values({first + components.begin, first + components.end}))};
  }
  return largest_->second;
}

}  // namespace vlasta::inline operators
