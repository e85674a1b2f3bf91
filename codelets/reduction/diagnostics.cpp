#include "codelets/reduction/diagnostics.hpp"

#include <algorithm>
#include <array>

namespace vlasta::inline codelets {
namespace {

std::array<double, space_sum_count> sum_run(const RecordSources& sources, int run) {
  double sums[space_sum_count] = {};
  const int first = run * points_a_run;
  for (int point = first; point < std::min(first + points_a_run, sources.points); ++point)
    sources.add(point, sums);
  return std::to_array(sums);
}

}  // namespace

void sum_runs(const RecordSources& sources, Range runs, double* sums) {
  for (int run = runs.begin; run < runs.end; ++run)
    std::ranges::copy(sum_run(sources, run), sums + std::ptrdiff_t{run} * space_sum_count);
}

void write_record(Cpu& /*device*/, const RecordSources& sources, double* record) {
  const auto add = [&](const double* sums) {
    for (int sum = 0; sum < space_sum_count; ++sum) record[sum] += sums[sum];
  };
  std::fill_n(record, int{space_sum_count}, 0.0);
  for (int run = 0; run < divide_up(sources.points, points_a_run); ++run) {
    add(sources.run_sums.empty() ? sum_run(sources, run).data()
                                 : &sources.run_sums[std::size_t{space_sum_count} * run]);
  }
  for (int index = 0; index < sources.copied(); ++index) {
    record[space_sum_count + index] = sources.copy(index);
  }
}

}  // namespace vlasta::inline codelets
