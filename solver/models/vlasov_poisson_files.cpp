#include <algorithm>

#include "solver/models/distribution_files.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/vlasov_poisson.hpp"

namespace vlasta {
namespace {

/// Calls `visit(layout, values)` for each array of a checkpoint that every rank holds whole.
template <class Value, class Visit>
void visit_small_state(const Config& config, std::span<Value> field, Measurement& measured,
                       const Visit& visit) {
  const std::vector<Coordinate> space = coordinates_of(config.space_axes);
  visit({"electric_field", "E", {counting("direction", space.size())}, space},
        field.first(space.size() * points_of(config.space_axes)));
  visit(
      {"field_sums", "field energy and modes", {}, {counting("field_sum", measured.field.size())}},
      std::span<Value>(measured.field));
  for (std::size_t index = 0; index < config.species.size(); ++index) {
    visit({config.species[index].name + "/sums",
           "integrals of f",
           {},
           {counting("sum", Measurement::entries)}},
          std::span<Value>(measured.species[index]));
  }
}

}  // namespace

void VlasovPoisson::save(ArrayWriter& checkpoint) {
  const HostView<const double> field = field_.read();
  for (Distribution& f : species_) checkpoint.declare(layout_of(f, config_.space_axes));
  visit_small_state(
      config_, std::span(field), measured_,
      [&](const ArrayLayout& layout, std::span<const double>) { checkpoint.declare(layout); });
  visit_small_state(config_, std::span(field), measured_,
                    [&](const ArrayLayout& layout, std::span<const double> values) {
                      if (runtime_.world().is_root())
                        checkpoint.write(layout.path, whole_patch(layout, values));
                    });
  for (Distribution& f : species_) {
    for (int block = 0; block < f.tiling().fast.blocks(); ++block)
      write_row(checkpoint, f, f.own_row(block));
  }
}

void VlasovPoisson::restore(ArrayReader& checkpoint, std::int64_t step) {
  first_traced_step_ = measured_step_ = step;
  moments_are_current_ = false;
  begin_step(step);
  {
    const HostView<double> field = field_.overwrite();
    visit_small_state(config_, std::span(field), measured_,
                      [&](const ArrayLayout& layout, std::span<double> values) {
                        checkpoint.read(layout, whole_patch(layout, values));
                      });
  }
  for (Distribution& f : species_) read_tiles(checkpoint, f, config_.space_axes);
}

/// Solved afresh, since the field of `strang-xvx` belongs to the half step.
void VlasovPoisson::write_potential(ArrayWriter& file) {
  const ArrayLayout layout{"phi", "electric potential", {}, coordinates_of(config_.space_axes)};
  file.declare(layout);
  Buffer field(poisson_.field_size());
  if (!moments_are_current_) measure();
  solve_field(field);
  const std::size_t points = points_of(config_.space_axes);
  const HostView<const double> values = field.read();
  if (!runtime_.world().is_root()) return;
  file.write("phi",
             whole_patch(layout, values.subspan(config_.space_axes.size() * points, points)));
}

void VlasovPoisson::write_snapshot(ArrayWriter& file) {
  for (Distribution& f : species_) file.declare(layout_of(f, config_.space_axes));
  write_potential(file);
  for (Distribution& f : species_) {
    const auto write = [&](const TileRow& row) { write_row(file, f, row); };
    if (pending_kick() != 0) {
      f.visit_kicked_copy(
          force(), pending_kick(), [](int) { return true; }, write);
    } else {
      for (int block = 0; block < f.tiling().fast.blocks(); ++block) write(f.own_row(block));
    }
  }
}

void VlasovPoisson::write_moments(ArrayWriter& file) {
  std::vector<WholeArray> arrays;
  for (Distribution& f : species_) {
    std::ranges::move(fluid_moments(runtime_, f, config_.space_axes, force(), pending_kick()),
                      std::back_inserter(arrays));
  }
  for (const WholeArray& array : arrays) file.declare(array.layout);
  write_potential(file);
  write_from_root(runtime_.world(), file, arrays);
}

void VlasovPoisson::write_slices(ArrayWriter& file) {
  std::vector<WholeArray> arrays;
  for (Distribution& f : species_) {
    std::ranges::move(slices_of(runtime_, f, config_, force(), pending_kick()),
                      std::back_inserter(arrays));
  }
  for (const WholeArray& array : arrays) file.declare(array.layout);
  write_from_root(runtime_.world(), file, arrays);
}

}  // namespace vlasta
