#pragma once

#include "codelets/displacement/codelet.hpp"
#include "solver/array/distributed_array.hpp"

namespace vlasta::inline operators {

/// A field to kick with. It holds for as long as the field's values do.
class Force {
 public:
  /// Its components are those of one `level` of the field, from the `first` on.
  explicit Force(const DistributedArray& field, int first = 0, int level = 0)
      : field_(&field), first_(first), level_(level) {}

  /// The tile that holds a block of space which starts at `point`, and where its values lie there.
  Buffer& tile_at(int point) const;
  Rates rates_at(int point, int components) const;
  /// The largest size of some components on any rank. It waits for the field, the first time.
  double largest(Range components);

 private:
  const DistributedArray* field_;
  int first_;
  int level_;
  std::optional<std::pair<Range, double>> largest_;
};

}  // namespace vlasta::inline operators
