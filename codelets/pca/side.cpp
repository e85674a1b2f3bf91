#include "codelets/pca/side.hpp"

namespace vlasta::pca {

int AxisSubset::run() const {
  int length = 1;
  for (int axis = 0; axis < max_group_axes && step[axis] == length; ++axis) length *= points[axis];
  return length;
}

Range AxisSubset::indices_within(Range offsets) const {
  Range indices{0, 1};
  for (int axis = 0, stride = 1; axis < max_group_axes; stride *= points[axis++]) {
    const int first = offsets.begin / step[axis];
    const int last = (offsets.end - 1) / step[axis];
    const bool wraps = first / points[axis] != last / points[axis];
    indices.begin += stride * (wraps ? 0 : first % points[axis]);
    indices.end += stride * (wraps ? points[axis] - 1 : last % points[axis]);
  }
  return indices;
}

}  // namespace vlasta::pca
