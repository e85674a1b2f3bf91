#pragma once

#include <algorithm>

namespace vlasta::inline runtime {

/// The indices from `begin` up to, but without, `end`.
struct Range {
  int begin = 0;
  int end = 0;

  constexpr int size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool contains(int index) const { return begin <= index && index < end; }
  constexpr Range overlap(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  constexpr bool operator==(const Range&) const = default;
};

template <class Integer>
constexpr Integer divide_up(Integer count, Integer by) {
  return (count + by - 1) / by;
}

template <class Integer>
constexpr Integer round_up(Integer count, Integer multiple) {
  return divide_up(count, multiple) * multiple;
}

/// Part `index` of `count` things cut into `parts` parts whose sizes differ by one at most.
constexpr Range even_part(int count, int parts, int index) {
  const auto edge = [=](long long at) { return static_cast<int>(at * count / parts); };
  return {edge(index), edge(index + 1)};
}

}  // namespace vlasta::inline runtime
