#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/access.hpp"
#include "runtime/buffer.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline runtime {

enum class Place { anywhere, cpu, gpu };

/// What the scheduler and a trace are told of a task, beside its codelet and buffers.
struct TaskOptions {
  std::string_view subject;  ///< Such as "electrons velocity block"; read during submission only.
  int block = -1;
  int priority = 0;  ///< Higher goes first, from 0 to 2.
  Place place = Place::anywhere;
};

/// A codelet bound to its buffers.
class Task {
 public:
  struct Use {
    Buffer* buffer;
    Mode mode;
  };

  virtual ~Task() = default;
  virtual void run(Cpu& device, Replica* replicas) const = 0;
  virtual void run(Cuda& device, Replica* replicas) const = 0;

  const char* name = nullptr;
  double bytes = 0;
  bool has_cuda = false;
  std::vector<Use> uses;
};

/// A codelet is a struct that holds a task's parameters and has
///   static constexpr const char* name;
///   double bytes() const;   the memory traffic, from which its time is predicted
///   template <class Device> void run(Device&, ACCESSES...) const;
/// where each access is In, Out, InOut or a Many of them. If `run` is no template, and takes Cpu&,
/// its tasks run on CPUs.
template <class Codelet>
concept HasCudaVariant = requires {
  &Codelet::template run<Cpu>;
};

template <class Codelet>
auto cpu_variant_of() {
  if constexpr (HasCudaVariant<Codelet>) {
    return &Codelet::template run<Cpu>;
  } else {
    return &Codelet::run;
  }
}

template <class Codelet, class Run = decltype(cpu_variant_of<Codelet>())>
class BoundCodelet;

template <class Codelet, class Base, class... Accesses>
class BoundCodelet<Codelet, void (Base::*)(Cpu&, Accesses...) const> final : public Task {
  template <class Access>
  static constexpr bool is_many = std::is_constructible_v<Access, std::span<Replica>>;
  template <class Access>
  using Argument = std::conditional_t<is_many<Access>, const Buffers&, Buffer&>;

 public:
  explicit BoundCodelet(Codelet codelet, Argument<Accesses>... arguments)
      : codelet_(std::move(codelet)) {
    uses.reserve((count(arguments) + ... + 0));
    ranges_ = {add(arguments, Accesses::mode)...};
    name = Codelet::name;
    bytes = codelet_.bytes();
    has_cuda = HasCudaVariant<Codelet>;
  }

  void run(Cpu& device, Replica* replicas) const override { call(device, replicas); }
  void run([[maybe_unused]] Cuda& device, [[maybe_unused]] Replica* replicas) const override {
    if constexpr (built_with_cuda && HasCudaVariant<Codelet>) call(device, replicas);
  }

 private:
  static std::size_t count(const Buffer& /*buffer*/) { return 1; }
  static std::size_t count(const Buffers& buffers) { return buffers.size(); }
  Range add(Buffer& buffer, Mode mode) { return add(std::array{&buffer}, mode); }
  Range add(std::span<Buffer* const> buffers, Mode mode) {
    const int first = static_cast<int>(uses.size());
    for (Buffer* buffer : buffers) uses.push_back({buffer, mode});
    return {first, static_cast<int>(uses.size())};
  }

  template <class Access>
  static Access access(Replica* replicas, Range range) {
    if constexpr (is_many<Access>) {
      return Access(std::span(replicas + range.begin, range.size()));
    } else {
      return {values_of(replicas[range.begin])};
    }
  }

  template <class Device>
  void call(Device& device, Replica* replicas) const {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      codelet_.run(device, access<Accesses>(replicas, ranges_[Index])...);
    }
    (std::index_sequence_for<Accesses...>{});
  }

  Codelet codelet_;
  std::array<Range, sizeof...(Accesses)> ranges_;
};

}  // namespace vlasta::inline runtime
