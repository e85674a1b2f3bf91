#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>

#include "codelets/reduction/all_sum.hpp"
#include "solver/models/pca_plan.hpp"
#include "solver/models/state.hpp"

namespace vlasta::pca {

using VisitState = std::function<void(const StateVisitor&)>;

enum class Product {
  probes,        ///< Over the samples: the state along the fresh directions.
  directions,    ///< Over the features: the state times the probes.
  coefficients,  ///< Over the samples: the state along all trial directions, and its squares.
};

/// Multiplies the state, less the mean of a trial frame, on the ranks and devices that hold it.
/// The sums have a fixed order, and every rank gets the result.
class StateProduct {
 public:
  StateProduct(Runtime& runtime, const PcaShape& shape, const PcaWork& work, Product product,
               const TaskOptions& small_tasks);

  /// Collective.
  void submit(const VisitState& visit, Buffer& trial, Buffer& factor);
  Buffer& result() { return sum_.sum(); }

 private:
  /// The parts of the strips that add to the same members.
  struct Lanes {
    Side members;
    std::deque<Buffer> parts;
    int strips = 0;
  };

  void multiply(const StateStrip& strip, Buffer& trial, Buffer& factor);
  void assemble();

  Runtime& runtime_;
  TaskOptions small_tasks_;
  int most_lanes_;
  MultiplyStrip whole_;
  std::map<std::array<int, 4>, Lanes> lanes_;
  AllSum sum_;
};

}  // namespace vlasta::pca
