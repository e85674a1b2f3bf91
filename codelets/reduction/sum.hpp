#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "codelets/common/for_each.hpp"
#include "codelets/common/lanes.hpp"
#include "codelets/reduction/moments.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

struct AddTerms {
  static constexpr int most = 16;
  const double* terms[most];
  double weights[most];
  int count;
  bool accumulates;
  std::int64_t minimum_at;  ///< The one index that takes the least term instead, if any.
  double* sum;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t index) const {
    constexpr int lanes = sizeof(Value) / sizeof(double);
    if constexpr (lanes > 1) {
      if (minimum_at >= index && minimum_at < index + lanes) {
        for (int lane = 0; lane < lanes; ++lane) (*this)(0, index + lane);
        return;
      }
    }
    const auto weighed = [&](int term) {
      return weights[term] * fetch<Value>(terms[term] + index);
    };
    Value result = accumulates ? fetch<Value>(sum + index) : weighed(0);
    for (int term = accumulates ? 0 : 1; term < count; ++term)
      result = index == minimum_at ? smaller(result, weighed(term)) : result + weighed(term);
    put(sum + index, result);
  }
};

struct ClearValues {
  double* values;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t index) const {
    values[index] = 0;
  }
};

struct WeighValues {
  const double* weights;
  double* values;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t index) const {
    values[index] *= weights[index];
  }
};

/// Adds the start of each of `terms` in order, so that the bits depend on no schedule. `weights`
/// may be empty.
template <class Device>
void add_in_order(Device& device, const std::vector<const double*>& terms,
                  std::span<const double> weights, std::span<double> sum,
                  std::int64_t minimum_at = -1) {
  const int count = static_cast<int>(terms.size());
  for (int first = 0; first < count; first += AddTerms::most) {
    AddTerms some{{},        {},         std::min(AddTerms::most, count - first),
                  first > 0, minimum_at, sum.data()};
    for (int term = 0; term < some.count; ++term) {
      some.terms[term] = terms[first + term];
      some.weights[term] = weights.empty() ? 1 : weights[first + term];
    }
    for_each(device, 1, std::ssize(sum), some);
  }
}

inline std::vector<const double*> addresses_of(const Many<In>& buffers) {
  std::vector<const double*> addresses(buffers.size());
  for (int index = 0; index < buffers.size(); ++index) addresses[index] = buffers[index].data();
  return addresses;
}

struct SumParts {
  static constexpr const char* name = "reduction_sum";
  double values = 0;
  std::int64_t minimum_at = -1;
  std::optional<Range> block = {};  ///< Of the sum, if not all of it.

  double bytes() const { return 8 * values; }

  template <class Device>
  void run(Device& device, Many<In> parts, Out sum) const {
    const Range own = block.value_or(Range{0, static_cast<int>(sum.size())});
    std::vector<const double*> terms = addresses_of(parts);
    for (const double*& term : terms) term += own.begin;
    add_in_order(device, terms, {}, sum.subspan(own.begin, own.size()), minimum_at - own.begin);
  }
};

}  // namespace vlasta::inline codelets
