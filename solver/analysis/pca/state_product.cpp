#include "solver/analysis/pca/state_product.hpp"

#include <utility>

namespace vlasta::pca {

StateProduct::StateProduct(const Subject& subject, MultiplyStrip whole)
    : subject_(subject),
      whole_(std::move(whole)),
      sum_(subject.context, subject.species.name,
           Tiling::of_values(product_size(whole_.kept.size(), whole_.factor_place.columns)),
           subject.context.plan.column_grid(), 1) {
  whole_.gpu_panel_values = subject.work.gpu_panel_values;
}

void StateProduct::submit(Buffer& frame, Buffer& factor) {
  subject_.visit({[&](const TileRow& strip) { multiply(strip, frame, factor); }});
  assemble();
  sum_.reduce();
}

void StateProduct::multiply(const TileRow& strip, Buffer& frame, Buffer& factor) {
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
  codelet.starts_part = lanes.strips < subject_.work.lanes(members);
  const int lane = lanes.strips++ % subject_.work.lanes(members);
  if (lane == std::ssize(lanes.parts))
    lanes.parts.emplace_back(product_size(members.size(), whole_.factor_place.columns));
  subject_.runtime.submit(strip.options, codelet, strip.tiles, frame, factor, lanes.parts[lane]);
}

void StateProduct::assemble() {
  AssembleProduct codelet{whole_.kept.size(), whole_.factor_place.columns, {}};
  Buffers parts;
  for (auto& [key, lanes] : lanes_) {
    const int used = std::min(std::exchange(lanes.strips, 0), subject_.work.lanes(lanes.members));
    if (used == 0) continue;
    const JoinParts join{static_cast<int>(lanes.parts.front().size())};
    for (int gap = 1; gap < used; gap *= 2) {
      for (int lane = 0; lane + gap < used; lane += 2 * gap)
        subject_.submit(join, lanes.parts[lane + gap], lanes.parts[lane]);
    }
    codelet.sides.push_back(lanes.members);
    parts.push_back(&lanes.parts.front());
  }
  subject_.submit(codelet, parts, sum_.term(0));
}

}  // namespace vlasta::pca
