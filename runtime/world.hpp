#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vlasta {

/// The processes of a run. Without an MPI launcher it is this process alone, and MPI, which is
/// slow to start, stays down. Calls that involve other ranks are collective, belong to the main
/// thread, and sleep while they wait so that they take no core from the workers.
class World {
 public:
  World();
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  /// Ranks are renumbered so that those of one host are consecutive; rank 0 stays rank 0.
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  int rank_on_host() const { return rank_on_host_; }
  int size_on_host() const { return size_on_host_; }
  /// Valid only with several ranks.
  MPI_Comm communicator() const { return communicator_; }

  void barrier() const;
  std::int64_t max(std::int64_t value) const;
  /// Leaves the sum over the ranks on rank 0.
  void sum(std::span<double> values) const;
  std::string broadcast(std::string text, int from = 0) const;
  /// Every rank's text, in the order of the ranks.
  std::vector<std::string> gather(const std::string& text) const;
  /// Ends every rank at once.
  [[noreturn]] void abort(int status) const;

 private:
  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  int rank_on_host_ = 0;
  int size_on_host_ = 1;
};

}  // namespace vlasta
