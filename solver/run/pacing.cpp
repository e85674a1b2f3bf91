#include "solver/run/pacing.hpp"

#include <algorithm>

namespace vlasta::inline run {
namespace {

constexpr double shortest_publication_gap = 1;
constexpr double publication_share_of_time = 0.02;
constexpr double publication_bytes_per_second = 64 << 10;

constexpr double seconds_at_stake = 60;
/// With one more at the last step, checkpoints then take under twice this.
constexpr double checkpoint_share_of_time = 0.01;
constexpr double guessed_bytes_per_second = 1e9;
constexpr double longest_guessed_gap = 600;

}  // namespace

bool PublicationPace::is_due(double now, std::int64_t rows) {
  if (!has_started_) note_written(now, 0, 0, 0);
  return now >= earliest_ && (now >= latest_ || rows >= enough_rows_);
}

void PublicationPace::note_written(double now, double seconds, std::int64_t rows, double bytes) {
  has_started_ = true;
  earliest_ = now + std::max(shortest_publication_gap, seconds / publication_share_of_time);
  latest_ = now + bytes / publication_bytes_per_second;
  // Sizes that each grow by a quarter add up to five times the last.
  enough_rows_ = rows + rows / 4 + 1;
}

CheckpointPace::CheckpointPace(double now, double bytes_a_host)
    : next_(now + std::clamp(bytes_a_host / guessed_bytes_per_second / checkpoint_share_of_time,
                             seconds_at_stake, longest_guessed_gap)) {}

void CheckpointPace::note_written(double began, double ended) {
  next_ = ended + std::max(seconds_at_stake, (ended - began) / checkpoint_share_of_time);
}

bool crowds_out(double checkpoint_bytes, double rest_bytes, double free_bytes) {
  // A run that will fill the disk in any case needs its checkpoint all the more.
  return rest_bytes <= free_bytes && free_bytes < rest_bytes + checkpoint_bytes;
}

}  // namespace vlasta::inline run
