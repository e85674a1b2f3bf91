#pragma once

#include <array>
#include <deque>
#include <map>

#include "solver/analysis/pca/subject.hpp"
#include "solver/array/reduce.hpp"

namespace vlasta::pca {

/// Multiplies the state by a thin matrix, on the ranks and devices that hold it. The sums have a
/// fixed order, and every rank gets the result.
class StateProduct {
 public:
  /// `whole` describes the product as if the state were one strip.
  StateProduct(const Subject& subject, MultiplyStrip whole);

  /// Collective. `frame` holds the mean to subtract.
  void submit(Buffer& frame, Buffer& factor);
  Buffer& result() { return *sum_.sum().tile(); }

 private:
  /// The parts of the strips that add to the same members.
  struct Lanes {
    Side members;
    std::deque<Buffer> parts;
    int strips = 0;
  };

  void multiply(const TileRow& strip, Buffer& frame, Buffer& factor);
  void assemble();

  const Subject& subject_;
  MultiplyStrip whole_;
  std::map<std::array<int, 4>, Lanes> lanes_;
  Reduction sum_;
};

}  // namespace vlasta::pca
