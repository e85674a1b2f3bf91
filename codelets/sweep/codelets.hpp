#pragma once

#include <memory>

#include "codelets/displacement/codelet.hpp"
#include "codelets/reduction/moments.hpp"
#include "codelets/reduction/sum.hpp"
#include "codelets/sweep/plan.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// The tiles of a sweep: its own, between a lower and an upper halo where it has them.
struct SweptStrip {
  std::shared_ptr<const SweepPlan> plan;
  StripShape shape;
  bool has_lower_halo = false;
  bool has_spares = false;
  int first_item = 0;  ///< Among all the points of the other group.

  Sweep bind(In tables, const Displacement& displacement) const {
    Sweep work = plan->bind(tables.data(), displacement);
    work.irregular = work.irregular.from(first_item);
    return work;
  }

  template <class Real, class Own>
  StripOf<Real> with(const Own& own, int own_count, const Many<InOut>& halos) const {
    return shape.with<Real>([&](int tile) {
      const int index = tile - (has_lower_halo ? 1 : 0);
      if (index >= 0 && index < own_count) return own(index);
      return halos[index < 0 ? 0 : halos.size() - 1].data();
    });
  }

  template <class Real>
  StripOf<Real> of(const Many<InOut>& tiles, const Many<InOut>& halos) const {
    return with<Real>([&](int tile) { return tiles[tile].data(); }, tiles.size(), halos);
  }

  void run(Cpu& device, const Sweep& work, const Many<InOut>& tiles, const Many<InOut>& halos,
           SweepSums sums) const {
    with_precision(shape.precision,
                   [&]<class Real>() { sweep(device, work, of<Real>(tiles, halos), sums); });
  }
  void run(Cuda& device, const Sweep& work, const Many<InOut>& tiles, const Many<InOut>& halos,
           SweepSums sums) const;
  /// Those of a fused sweep.
  void load_kernels(Cuda& device) const;
};

template <class Device, class Real>
void sweep_in_place(Device& device, const Sweep& work, const StripOf<Real>& strip, SweepSums sums) {
  if constexpr (std::is_same_v<Device, Cpu>) {
    sweep(device, work, strip, sums);
  } else {
    sweep(device, work, strip, sums, nullptr);
  }
}

/// Once the last axis is done, the outflow of each item takes that item's weight.
template <class Device>
void weigh_outflow(Device& device, const Sweep& work, std::span<double> outflow, int batch) {
  const double* weights = work.irregular.weights.items;
  if (weights != nullptr && work.spills() && work.ends_group())
    for_each(device, 1, batch, WeighValues{weights, outflow.data()});
}

/// The swept space axes of a column of tiles in one pass. `moments` is one buffer, or none.
struct Drift {
  static constexpr const char* name = "sweep_drift";
  std::shared_ptr<const SweptStrip> strip;
  Rates rates;

  double bytes() const { return 2 * strip->shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, In tables, In velocities, Many<Out> moments) const {
    strip->run(device, strip->bind(tables, rates.in(velocities)), tiles, Many<InOut>({}),
               {.moments = moments.size() > 0 ? moments[0].data() : nullptr});
  }
};

/// All the velocity axes of a row of tiles in one pass, with its outflow.
struct Kick {
  static constexpr const char* name = "sweep_kick";
  std::shared_ptr<const SweptStrip> strip;
  Rates rates;

  double bytes() const { return 2 * strip->shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, Many<InOut> halos, In tables, In field,
           InOut outflow) const {
    const Sweep work = strip->bind(tables, rates.in(field));
    strip->run(device, work, tiles, halos, {.outflow = work.spills() ? outflow.data() : nullptr});
    weigh_outflow(device, work, outflow, strip->shape.batch);
  }
};

/// The swept axes of a plan that lacks the slower ones, where ranks cut the last that it has. So a
/// row of tiles, and each of its halos, is several `parts` in turn. Beside a sweep's scratch, it
/// needs a value for each item.
struct KickParts {
  static constexpr const char* name = "sweep_kick";
  SweptStrip strip;  ///< Without the halos.
  Rates rates;
  bool begins_kick = true;  ///< Otherwise it adds to the outflow.

  int own_points() const {
    const Sweep& outline = strip.plan->outline();
    return outline.stride(outline.dimensions - 1) * outline.slowest().kept.size();
  }
  int parts() const { return strip.shape.points() / own_points(); }
  double bytes() const {
    return 2 * strip.shape.bytes() * strip.plan->outline().points() / own_points();
  }

  template <class Real>
  StripOf<Real> part_of(const Many<InOut>& tiles, const Many<InOut>& halos, int part) const {
    const Sweep& outline = strip.plan->outline();
    const StripOf<Real> own =
        strip.shape.of<Real>(tiles).every(1, part * own_points(), own_points());
    StripOf<Real> whole{0, own.batch, own.point_step, own.item_step};
    const auto append = [&](Real* values, int points) {
      whole.values[whole.tiles] = values;
      whole.first_point[whole.tiles + 1] = whole.points() + points;
      ++whole.tiles;
    };
    const auto append_halo = [&](int halo, int points) {
      if (points > 0)
        append(values_in<Real>(halos[halo].data()) + own.point_step * part * points, points);
    };
    append_halo(0, outline.stride(outline.dimensions - 1) * outline.slowest().kept.begin);
    for (int tile = 0; tile < own.tiles; ++tile)
      append(own.values[tile], own.first_point[tile + 1] - own.first_point[tile]);
    append_halo(halos.size() - 1, outline.points() - whole.points());
    return whole;
  }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, Many<InOut> halos, In tables, In field,
           InOut outflow) const {
    const Sweep work = strip.bind(tables, rates.in(field));
    const std::span<double> sum = outflow.first(strip.shape.batch);
    double* lost = work.spills() ? device.scratch.last(sum.size()).data() : nullptr;
    if (begins_kick) for_each(device, 1, std::ssize(sum), ClearValues{sum.data()});
    for (int part = 0; part < parts(); ++part) {
      if (lost != nullptr) for_each(device, 1, std::ssize(sum), ClearValues{lost});
      with_precision(strip.shape.precision, [&]<class Real>() {
        sweep_in_place(device, work, part_of<Real>(tiles, halos, part), {.outflow = lost});
      });
      if (lost == nullptr) continue;
      if (const double* weights = work.irregular.weights.items)
        for_each(device, 1, std::ssize(sum), WeighValues{weights, lost});
      add_in_order(device, {sum.data(), lost}, {}, sum);
    }
  }
};

/// Replaces the values along one axis by their spline coefficients.
struct PrepareSpline {
  static constexpr const char* name = "spline";
  std::shared_ptr<const SweptStrip> strip;
  int stage = 0;

  double bytes() const { return 2 * strip->shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, In tables) const {
    Sweep work = strip->bind(tables, {});
    work.swept = {stage, stage + 1};
    work.interpolates = false;
    strip->run(device, work, tiles, Many<InOut>({}), {});
  }
};

/// Interpolates along one axis at the feet. `outflow` is one buffer, or none.
struct Interpolate {
  static constexpr const char* name = "interpolation";
  std::shared_ptr<const SweptStrip> strip;
  Rates rates;
  int stage = 0;

  double bytes() const { return 2 * strip->shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, In tables, In cells, Many<InOut> outflow) const {
    Sweep work = strip->bind(tables, rates.in(cells));
    work.swept = {stage, stage + 1};
    work.prepares = false;
    strip->run(device, work, tiles, Many<InOut>({}),
               {.outflow = outflow.size() > 0 ? outflow[0].data() : nullptr});
    if (outflow.size() > 0) weigh_outflow(device, work, outflow[0], strip->shape.batch);
  }
};

struct SumMoments {
  static constexpr const char* name = "reduction_moments";
  std::shared_ptr<const SweptStrip> strip;
  Rates rates;

  double bytes() const { return strip->shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> tiles, In tables, In velocities, Out moments) const {
    with_precision(strip->shape.precision, [&]<class Real>() {
      sum_moments(device, strip->shape.of<Real>(tiles), rates.in(velocities), moments.data(),
                  strip->bind(tables, {}).irregular.weights);
    });
  }
};

}  // namespace vlasta::inline codelets
