#include "solver/operators/distribution.hpp"

#include "codelets/fill/codelets.hpp"
#include "codelets/limiter/clip.hpp"

namespace vlasta::inline operators {

Distribution::Distribution(const Context& context, const std::string& name, const Tiling& tiling,
                           Storage storage)
    : DistributedArray(context, {name + " space block", name + " velocity block"}, tiling,
                       context.plan.column_grid(), storage),
      name_(name) {}

void Distribution::fill_product(std::span<const double> of_space,
                                std::span<const double> of_velocity) const {
  Buffer density(of_space);
  Buffer velocity(of_velocity);
  for (const TileRow& row : rows()) {
    context().runtime.submit(row.options, FillProduct{row.shape, row.first_row, row.first_column},
                             velocity, density, row.tiles);
  }
}

Clipper::Clipper(const Distribution& f) : runtime_(f.context().runtime) {
  if (const auto weights = relative_weights(f.velocity_axes()); !weights.empty())
    weights_.emplace(weights);
  const std::size_t scratch = Clip::scratch_size(f.tiling().fast.widest());
  runtime_.reserve_scratch(scratch, scratch);
}

void Clipper::operator()(const TileRow& row) {
  runtime_.submit(row.options, Clip{row.shape, row.first_row}, row.tiles, one_or_none(weights_));
}

}  // namespace vlasta::inline operators
