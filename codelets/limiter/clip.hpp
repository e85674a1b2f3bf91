#pragma once

#include <algorithm>
#include <cmath>

#include "codelets/common/for_each.hpp"
#include "codelets/common/strip.hpp"
#include "codelets/irregular/irregular_sweep.hpp"
#include "codelets/reduction/sum.hpp"
#include "runtime/access.hpp"
#include "runtime/range.hpp"

// Positivity after a step that is no shift. At each space point, negative values become zero and
// the others shrink alike, so that the density stays.
namespace vlasta::inline codelets {

/// The velocities of a strip whose items lie side by side, cut into parts that threads share.
template <class Real>
struct VelocityParts {
  StripOf<Real> strip;
  int count;

  /// Calls `visit(point, f)`.
  template <class Visit>
  VLASTA_FORMULA void visit(std::int64_t part, std::int64_t item, const Visit& visit) const {
    const Range points = even_part(strip.points(), count, static_cast<int>(part));
    for (int point = points.begin, tile = strip.tile_of(point); point < points.end; ++tile) {
      Real* f = strip.values[tile] + (point - strip.first_point[tile]) * strip.point_step + item;
      const int end = std::min(points.end, strip.first_point[tile + 1]);
      for (; point < end; ++point, f += strip.point_step) visit(point, *f);
    }
  }
};

/// Leaves the mass that it keeps and the mass that it adds in `sums`, an array over items each.
template <class Real>
struct ClipNegatives {
  VelocityParts<Real> parts;
  StripWeights weights;
  double* sums;

  VLASTA_FORMULA void operator()(std::int64_t part, std::int64_t item) const {
    double kept = 0;
    double added = 0;
    parts.visit(part, item, [&](int point, Real& f) {
      if (f < 0) {
        added -= weights.of_point(point) * f;
        f = 0;
      }
      kept += weights.of_point(point) * f;
    });
    sums[2 * part * parts.strip.batch + item] = kept;
    sums[(2 * part + 1) * parts.strip.batch + item] = added;
  }
};

/// The factor that gives each item its mass again. It may take the place of the first sums.
struct FindShrinking {
  const double* sums;
  double* factors;
  int parts;
  std::int64_t batch;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t item) const {
    double kept = 0;
    double added = 0;
    for (std::int64_t part = 0; part < parts; ++part) {
      kept += sums[2 * part * batch + item];
      added += sums[(2 * part + 1) * batch + item];
    }
    factors[item] = added < kept ? 1 - added / kept : (added > 0 ? 0 : 1);
  }
};

template <class Real>
struct Shrink {
  VelocityParts<Real> parts;
  const double* factors;

  VLASTA_FORMULA void operator()(std::int64_t part, std::int64_t item) const {
    const double factor = factors[item];
    if (factor == 1) return;
    parts.visit(part, item, [&](int /*point*/, Real& f) { f = static_cast<Real>(factor * f); });
  }
};

/// For a row of tiles with all velocities. `weights` is one buffer over those, or none.
struct Clip {
  static constexpr const char* name = "limiter";
  static constexpr int most_parts = 64;
  StripShape shape;
  int first_point = 0;

  static std::size_t scratch_size(int batch) { return 2UL * most_parts * batch; }
  double bytes() const { return shape.bytes(); }
  int parts() const { return std::min(most_parts, shape.points()); }

  /// Leaves the sums of each part in the scratch.
  template <class Device>
  void clip(Device& device, const Many<InOut>& tiles, const Many<In>& weights) const {
    const StripWeights shares{weights.size() > 0 ? weights[0].data() + first_point : nullptr};
    with_precision(shape.precision, [&]<class Real>() {
      for_each(
          device, parts(), shape.batch,
          ClipNegatives<Real>{{shape.of<Real>(tiles), parts()}, shares, device.scratch.data()});
    });
  }
  template <class Device>
  void shrink(Device& device, const Many<InOut>& tiles, const double* sums, int terms) const {
    double* factors = device.scratch.data();
    for_each(device, 1, shape.batch, FindShrinking{sums, factors, terms, shape.batch});
    with_precision(shape.precision, [&]<class Real>() {
      for_each(device, parts(), shape.batch,
               Shrink<Real>{{shape.of<Real>(tiles), parts()}, factors});
    });
  }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, Many<In> weights) const {
    clip(device, tiles, weights);
    shrink(device, tiles, device.scratch.data(), parts());
  }
};

/// Its two halves, for a row whose velocities are on several ranks, which add up their sums.
struct ClipAndSum : Clip {
  template <class Device>
  void run(Device& device, Many<InOut> tiles, Many<In> weights, Out sums) const {
    clip(device, tiles, weights);
    std::vector<const double*> terms(parts());
    for (int part = 0; part < parts(); ++part)
      terms[part] = &device.scratch[2UL * part * shape.batch];
    add_in_order(device, terms, {}, sums);
  }
};

struct ShrinkBySums : Clip {
  template <class Device>
  void run(Device& device, Many<InOut> tiles, In sums) const {
    shrink(device, tiles, sums.data(), 1);
  }
};

}  // namespace vlasta::inline codelets
