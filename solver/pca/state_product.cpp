#include "solver/pca/state_product.hpp"

namespace vlasta::pca {
namespace {

MatrixPlace factor_of(const Dimensions& size, Product product) {
  if (product == Product::directions) return {0, size.samples, size.probes()};
  const int width = product == Product::probes ? size.probes() : size.trial();
  return {static_cast<std::size_t>(size.trial() - width), size.features, width, size.trial()};
}

}  // namespace

StateProduct::StateProduct(Runtime& runtime, const PcaShape& shape, const PcaWork& work,
                           Product product, const TaskOptions& small_tasks)
    : runtime_(runtime),
      small_tasks_(small_tasks),
      most_lanes_(work.lanes),
      whole_{.kept = product == Product::directions ? shape.features : shape.samples,
             .summed = product == Product::directions ? shape.samples : shape.features,
             .keeps_features = product == Product::directions,
             .sums_squares = product == Product::coefficients,
             .gpu_panel_values = work.gpu_panel_values,
             .mean_offset = shape.size.mean_offset(shape.size.trial()),
             .factor_place = factor_of(shape.size, product)},
      sum_(runtime, 1, product_size(whole_.kept.size(), whole_.factor_place.columns)) {}

void StateProduct::submit(const VisitState& visit, Buffer& trial, Buffer& factor) {
  visit({[&](const StateStrip& strip) { multiply(strip, trial, factor); }});
  assemble();
  sum_.submit(small_tasks_);
}

void StateProduct::multiply(const StateStrip& strip, Buffer& trial, Buffer& factor) {
  if (strip.tiles.empty()) return;
  const Range rows{strip.first_row, strip.first_row + strip.shape.points()};
  MultiplyStrip codelet = whole_;
  codelet.kept = whole_.kept.within(rows, strip.columns());
  codelet.summed = whole_.summed.within(rows, strip.columns());
  codelet.shape = strip.shape;
  codelet.strip_origin = {strip.first_row, strip.first_column};

  const Side& members = codelet.kept;
  Lanes& lanes = lanes_[{members.slow_part.begin, members.slow_part.end, members.fast_part.begin,
                         members.fast_part.end}];
  lanes.members = members;
  codelet.starts_part = lanes.strips < most_lanes_;
  const int lane = lanes.strips++ % most_lanes_;
  if (lane == std::ssize(lanes.parts))
    lanes.parts.emplace_back(product_size(members.size(), whole_.factor_place.columns));
  runtime_.submit(strip.options, codelet, strip.tiles, trial, factor, lanes.parts[lane]);
}

void StateProduct::assemble() {
  AssembleProduct codelet{whole_.kept.size(), whole_.factor_place.columns, {}};
  Buffers parts;
  for (auto& [key, lanes] : lanes_) {
    const int used = std::min(std::exchange(lanes.strips, 0), most_lanes_);
    if (used == 0) continue;
    const JoinParts join{static_cast<int>(lanes.parts.front().size())};
    for (int gap = 1; gap < used; gap *= 2) {
      for (int lane = 0; lane + gap < used; lane += 2 * gap)
        runtime_.submit(small_tasks_, join, lanes.parts[lane + gap], lanes.parts[lane]);
    }
    codelet.sides.push_back(lanes.members);
    parts.push_back(&lanes.parts.front());
  }
  runtime_.submit(small_tasks_, codelet, parts, sum_.part(0));
}

}  // namespace vlasta::pca
