#pragma once

#include "runtime/buffer.hpp"
#include "runtime/world.hpp"

namespace vlasta::inline runtime {

/// Between the GPUs of one host, whatever the MPI: the sender copies a large buffer into an outbox
/// that the receiver has mapped, and is told when that is free again. Each rank has one GPU.
class GpuTransport {
 public:
  /// Collective. It carries nothing unless the ranks of each host can map each other's memory.
  GpuTransport(const World& world, int gpu);
  /// Collective, once all messages have arrived.
  ~GpuTransport();

  bool has_peers() const { return peers_.size() > 1; }
  /// Both ends give the same answer.
  bool carries(const Buffer& buffer, int other_rank) const;
  void send(Buffer& source, int to, std::int64_t message, int priority);
  /// Writes the time of its arrival to `arrival`, unless that is null.
  void receive(Buffer& target, int from, std::int64_t message, double* arrival);

  /// One end of an outbox.
  struct Slot {
    Buffer note{8};  ///< CUDA's handle of its memory.
    void* memory = nullptr;
  };

 private:
  /// The messages of one size to or from one rank take turns with a few slots.
  struct Ring {
    std::array<Slot, 4> slots;
    std::size_t used = 0;

    Slot& next() { return slots[used++ % slots.size()]; }
  };
  using Rings = std::map<std::pair<int, std::size_t>, Ring>;

  const World& world_;
  int gpu_;
  Range peers_;
  Rings outgoing_;
  Rings incoming_;
};

/// Collective. How many times as fast MPI sends from the memory of GPUs as by way of pinned memory
/// on the hosts. It is 0 if MPI cannot.
double speedup_of_direct_messages(const World& world, int gpu);

}  // namespace vlasta::inline runtime
