#pragma once

#include <span>
#include <vector>

namespace vlasta::inline codelets {

/// Anderson's acceleration of a fixed-point iteration: it weighs the last few iterates so that
/// their residuals add up to the least.
class Anderson {
 public:
  explicit Anderson(int depth) : depth_(depth), products_(std::size_t{1} * depth * depth) {}

  /// Where the next iterate goes, and how many there then are.
  int slot() const { return taken_ % depth_; }
  int count() const { return taken_ < depth_ ? taken_ + 1 : depth_; }
  /// From the products of that iterate's residual with those in all slots.
  std::vector<double> weights_after(std::span<const double> products);
  /// How many times smaller than the first residual that sum of them is, squared.
  double gain() const { return gain_; }
  void forget() { taken_ = 0; }

 private:
  int depth_;
  int taken_ = 0;
  double first_square_ = 0;
  double gain_ = 1;
  std::vector<double> products_;
};

}  // namespace vlasta::inline codelets
