#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>

#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// Hands out a worker's scratch in pieces that start on cache lines.
class Scratch {
 public:
  /// The most that one piece can take beyond its size, in values.
  static constexpr std::size_t slack = 32;

  explicit Scratch(std::span<double> memory) : left_(memory) {}

  template <class T = double>
  T* take(std::size_t count) {
    const std::size_t size = round_up(divide_up(count * sizeof(T), sizeof(double)), slack);
    if (size > left_.size()) throw std::logic_error("a kernel needs more scratch than it reserved");
    T* piece = reinterpret_cast<T*>(left_.data());
    left_ = left_.subspan(size);
    return piece;
  }

  std::span<double> left() const { return left_; }

 private:
  std::span<double> left_;
};

}  // namespace vlasta::inline codelets
