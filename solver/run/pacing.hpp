#pragma once

#include <cstdint>

namespace vlasta::inline run {

/// When to replace a file that grows with the run, such as diagnostics.h5: every second while it is
/// small, and so seldom later that the time and the bytes spent grow only in step with the run.
class PublicationPace {
 public:
  /// The first call starts the clock.
  bool is_due(double now, std::int64_t rows);
  void note_written(double now, double seconds, std::int64_t rows, double bytes);

 private:
  bool has_started_ = false;
  double earliest_ = 0;
  double latest_ = 0;
  std::int64_t enough_rows_ = 0;
};

/// When `checkpoint_every = "auto"` writes one.
class CheckpointPace {
 public:
  /// Until one has been timed, its cost is guessed from the bytes that a host writes.
  CheckpointPace(double now, double bytes_a_host);

  bool is_due(double now) const { return now >= next_; }
  void note_written(double began, double ended);

 private:
  double next_;
};

/// Whether a checkpoint would take space without which the `rest` of the results no longer fit.
bool crowds_out(double checkpoint_bytes, double rest_bytes, double free_bytes);

}  // namespace vlasta::inline run
