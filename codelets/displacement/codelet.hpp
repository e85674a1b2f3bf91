#pragma once

#include <array>
#include <cstddef>

#include "codelets/common/for_each.hpp"
#include "codelets/displacement/foot.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// Where a displacement's rates lie in a buffer that holds one array an axis.
struct Rates {
  int dimensions = 0;
  std::size_t axis_step = 0;
  std::size_t first_item = 0;
  std::array<double, max_group_axes> scale{1, 1, 1};

  Displacement in(In buffer) const {
    Displacement displacement{.array_step = static_cast<std::int64_t>(axis_step)};
    for (int axis = 0; axis < dimensions; ++axis) {
      displacement.rate[axis] = buffer.data() + axis * axis_step + first_item;
      displacement.scale[axis] = scale[axis];
    }
    return displacement;
  }
};

struct ScaleRates {
  Displacement displacement;
  double* cells;
  std::int64_t batch;

  VLASTA_FORMULA void operator()(std::int64_t axis, std::int64_t item) const {
    cells[axis * batch + item] = displacement.cells(static_cast<int>(axis), static_cast<int>(item));
  }
};

/// Writes how many cells the foot of each item lies away, one array an axis.
struct Displace {
  static constexpr const char* name = "displacement";
  Rates rates;
  int batch = 0;

  double bytes() const { return 16.0 * rates.dimensions * batch; }

  template <class Device>
  void run(Device& device, In source, Out cells) const {
    for_each(device, rates.dimensions, batch, ScaleRates{rates.in(source), cells.data(), batch});
  }
};

}  // namespace vlasta::inline codelets
