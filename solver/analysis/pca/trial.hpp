#pragma once

#include <optional>

#include "solver/analysis/pca/history.hpp"
#include "solver/analysis/pca/weighting.hpp"

namespace vlasta::pca {

/// The search for the directions that one time adds to a basis: a randomised range finder. All
/// ranks multiply their tiles, and rank 0 does the rest.
class Trial {
 public:
  /// `weighting` may be null.
  Trial(const Subject& subject, const Dimensions& size, MomentWeighting* weighting);

  /// For rank 0: the tasks of the next `submit` that need no state. They can run beside the steps.
  void open(Buffer& settled, int time);
  /// Collective. Leaves `settled`, which only rank 0 passes, as it is.
  void submit(Buffer* settled, int time, int searches);
  /// It holds the new mean.
  Buffer& frame() { return shown_ ? *shown_ : frame_; }

  /// These are for rank 0, and wait for the tasks. The first gives the least scatter of the new
  /// samples along a fresh direction.
  double weakest_fresh_scatter();
  /// Takes the time into the history, unless it is not finite. Any thread may call this.
  bool add_to(History& history);
  /// After that, takes it into the basis.
  void settle(Buffer& settled);

 private:
  void show_frame();
  void share_frame();

  const Subject& subject_;
  Dimensions size_;
  MomentWeighting* weighting_;
  Buffer frame_;
  std::optional<Buffer> shown_;  ///< To the state, where that is not the frame itself.
  StateProduct probes_;
  StateProduct directions_;
  StateProduct coefficients_;
  Buffer summary_;
  Buffer turn_;
  bool is_open_ = false;
};

}  // namespace vlasta::pca
