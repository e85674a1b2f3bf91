#pragma once

#include <deque>

#include "codelets/common/runge_kutta.hpp"
#include "solver/array/distributed_array.hpp"

namespace vlasta::inline operators {

/// The arrays of the classical Runge-Kutta method. Array 0 is the state, and stage s reads array s.
class RungeKutta {
 public:
  /// Where the last stage can work `in_place`, there is one array less.
  RungeKutta(DistributedArray state, Storage storage, bool in_place) {
    arrays_.push_back(std::move(state));
    while (std::ssize(arrays_) < RungeKuttaStage::count + (in_place ? 0 : 1))
      arrays_.push_back(arrays_.front().blank(storage));
  }

  const DistributedArray& operator[](int index) const { return arrays_[index]; }
  const DistributedArray& target_of(const RungeKuttaStage& stage) const {
    return arrays_[(stage.index + 1) % arrays_.size()];
  }
  /// After the tasks of each stage. The last one's target becomes the state.
  void complete(const RungeKuttaStage& stage) {
    if (stage.is_last() && std::ssize(arrays_) > RungeKuttaStage::count)
      std::swap(arrays_.front(), arrays_.back());
  }

  static std::array<RungeKuttaStage, RungeKuttaStage::count> stages(double dt) {
    return {{{0, dt}, {1, dt}, {2, dt}, {3, dt}}};
  }

 private:
  std::deque<DistributedArray> arrays_;
};

}  // namespace vlasta::inline operators
