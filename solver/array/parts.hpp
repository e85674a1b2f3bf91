#pragma once

#include "solver/array/run_plan.hpp"

namespace vlasta::inline array {

/// Whether CPU workers gain from sharing the work on a field of so many points. It does not depend
/// on their number, so neither do the bits. A GPU takes a field whole.
inline bool is_worth_sharing(const RunPlan& plan, std::size_t points) {
  return plan.gpu_workers == 0 && points >= 1 << 15;
}

/// How many tasks then share it.
inline int parts_for(const RunPlan& plan, std::size_t points) {
  if (!is_worth_sharing(plan, points)) return 1;
  return static_cast<int>(std::min<std::size_t>(std::max(plan.cpu_workers, 1), points >> 12));
}

/// Submits tasks that each write their own part of the same buffer.
class PartWriter {
 public:
  PartWriter(Runtime& runtime, bool side_by_side)
      : runtime_(runtime), side_by_side_(side_by_side) {}

  template <class Codelet, class... Arguments>
  void submit(const TaskOptions& options, Codelet codelet, Arguments&&... arguments) const {
    if (!side_by_side_) return runtime_.submit(options, std::move(codelet), arguments...);
    runtime_.submit(options, AsReader<Codelet>{std::move(codelet)}, arguments...);
  }

 private:
  template <class Codelet, class Run = decltype(cpu_variant_of<Codelet>())>
  struct AsReader;

  template <class Codelet, class... Accesses>
  struct AsReader<Codelet, void (Codelet::*)(Cpu&, Accesses...) const> {
    static constexpr const char* name = Codelet::name;
    Codelet codelet;

    double bytes() const { return codelet.bytes(); }
    void run(Cpu& device,
             std::conditional_t<Accesses::mode == Mode::read, Accesses, In>... buffers) const {
      codelet.run(device, as<Accesses>(buffers)...);
    }
  };

  template <class Access, class Declared>
  static Access as(const Declared& buffer) {
    if constexpr (Access::mode == Mode::read) {
      return buffer;
    } else {
      return {{const_cast<double*>(buffer.data()), buffer.size()}};
    }
  }

  Runtime& runtime_;
  bool side_by_side_;
};

/// Comes after all earlier tasks on its buffer, and before all later ones.
struct Fence {
  static constexpr const char* name = "fence";

  static double bytes() { return 0; }
  void run(Cpu& /*device*/, InOut /*buffer*/) const {}
};

/// Calls `submit(writer, part)` for each of `count` parts, whose tasks write disjoint values of
/// `written` and nothing else. With no GPU a buffer has one copy, so they run side by side between
/// two fences, as its readers. That spares fields a tiling for each stage, and copies between
/// those. Beside a GPU they take turns, so several parts must then be `InOut`.
template <class Submit>
void in_parts(const Context& context, int count, Buffer& written, const Submit& submit) {
  const bool side_by_side = count > 1 && context.plan.gpu_workers == 0;
  const auto fence = [&] {
    if (side_by_side) context.runtime.submit(context.small_task("parts"), Fence{}, written);
  };
  fence();
  for (int part = 0; part < count; ++part) submit(PartWriter(context.runtime, side_by_side), part);
  fence();
}

}  // namespace vlasta::inline array
