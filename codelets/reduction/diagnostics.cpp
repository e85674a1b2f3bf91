#include "codelets/reduction/diagnostics.hpp"

#include <algorithm>

namespace vlasta::inline codelets {

void write_record(Cpu& /*device*/, const RecordSources& sources, double* record) {
  // Summing in runs keeps the rounding of a million equal terms from piling up.
  constexpr int run = 256;
  std::fill_n(record, int{space_sum_count}, 0.0);
  for (int first = 0; first < sources.points; first += run) {
    double sums[space_sum_count] = {};
    for (int point = first; point < std::min(first + run, sources.points); ++point) {
      sources.add(point, sums);
    }
    for (int sum = 0; sum < space_sum_count; ++sum) record[sum] += sums[sum];
  }
  for (int index = 0; index < sources.copied(); ++index) {
    record[space_sum_count + index] = sources.copy(index);
  }
}

}  // namespace vlasta::inline codelets
