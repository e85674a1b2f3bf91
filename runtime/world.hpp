#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vlasta::inline runtime {

/// The processes of a run. Calls that involve other ranks are collective, belong to the main
/// thread, and sleep while they wait so that they take no core from the workers.
class World {
 public:
  /// For a program that leaves its process to Vlasta. It starts MPI, and later ends it. Without a
  /// launcher it is this process alone, and MPI, which is slow to start, stays down.
  World();
  /// For a library: the ranks of `communicator`, or with MPI_COMM_NULL this process alone. Several
  /// ranks need MPI_THREAD_MULTIPLE.
  explicit World(MPI_Comm communicator);
  /// For a dry run: one of `size` ranks, whose calls involve no other.
  World(int rank, int size) : rank_(rank), size_(size) {}
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  /// Ranks are renumbered so that those of one host are consecutive; rank 0 stays rank 0.
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  int rank_on_host() const { return rank_on_host_; }
  int size_on_host() const { return size_on_host_; }
  bool owns_process() const { return owns_process_; }
  /// Valid only with several ranks.
  MPI_Comm communicator() const { return communicator_; }

  void barrier() const;
  std::int64_t max(std::int64_t value) const;
  /// Leaves the sum over the ranks on rank 0.
  void sum(std::span<double> values) const;
  void sum_on_all(std::span<double> values) const;
  std::string broadcast(std::string text, int from = 0) const;
  /// Every rank's text, in the order of the ranks.
  std::vector<std::string> gather(const std::string& text) const;
  /// The same on rank 0 alone, for long texts.
  std::vector<std::string> gather_on_root(const std::string& text) const;
  /// From now on a failed MPI call on the communicator ends every rank, with status 1. That is so
  /// from the start, but a library that is given the communicator may undo it.
  void make_errors_fatal() const;
  /// For a rank that has failed alone. Of all that do so at about the same time, one gets true.
  bool speaks_for_all() const;
  /// Ends every rank at once.
  [[noreturn]] void abort(int status) const;

 private:
  void join(MPI_Comm communicator);
  bool is_alone() const { return size_ == 1 || communicator_ == MPI_COMM_NULL; }
  std::vector<int> gather_sizes(const std::string& text) const;
  bool has_notice_from_below(int rank) const;

  bool owns_process_ = false;
  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  int rank_on_host_ = 0;
  int size_on_host_ = 1;
};

}  // namespace vlasta::inline runtime
