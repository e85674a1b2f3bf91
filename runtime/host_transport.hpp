#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/shared_pages.hpp"
#include "runtime/world.hpp"

namespace vlasta::inline runtime {

/// Between the ranks of one host, MPI copies every message on one thread, which shares its core
/// with a worker. Large buffers go this way instead: the sender says where one lies, any worker of
/// the receiver reads it from there, and the sender is told when it may write again. Where
/// two buffers share their memory nothing is copied, and the ranks only take turns with it.
class HostTransport {
 public:
  /// Collective. It carries nothing unless it is `wanted`, and the ranks may read each other's
  /// memory.
  HostTransport(const World& world, bool wanted);

  /// Both ends give the same answer.
  bool carries(const Buffer& buffer, int other_rank) const;
  /// For a buffer with memory of its own that no task has used. Both ends call it.
  void share(Buffer& buffer, int from, int to);
  void send(Buffer& source, int to, std::int64_t message, int priority);
  /// Writes the time of its arrival to `arrival`, unless that is null.
  void receive(Buffer& target, int from, std::int64_t message, double* arrival);

 private:
  static _starpu_data_state* note_of(Buffer& buffer, int other_rank);

  const World& world_;
  int first_rank_;
  std::vector<pid_t> processes_;
  SharedPages pages_;
};

}  // namespace vlasta::inline runtime
