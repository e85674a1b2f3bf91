#include "solver/operators/poisson.hpp"

#include "solver/array/parts.hpp"
#include "solver/operators/grids.hpp"

namespace vlasta::inline operators {
namespace {

IrregularBox irregular_box(const PeriodicBox& plain, std::span<const Axis> axes,
                           const std::optional<Poisson::Walls>& walls) {
  const Axis& x = axes[0];
  IrregularBox box{plain, x.length(), {}, x.weights, {}, {}};
  for (int node = 0; node < x.points; ++node) box.nodes.push_back(x.node(node) - x.min);
  if (!walls) return box;
  box.walls = walls->sides;
  box.background = walls->background;
  return box;
}

}  // namespace

Poisson::Poisson(const Context& context, const std::vector<Axis>& space_axes,
                 const std::vector<std::vector<int>>& modes, const std::optional<Walls>& walls,
                 const std::optional<Electrons>& electrons)
    : context_(context), axes_(space_axes), electrons_(electrons) {
  PeriodicBox box = box_of(axes_);
  if (electrons) {
    box.screening = electrons->typical_density / electrons->temperature;
    prepare_electrons(box, walls);
  }
  if (!electrons && axes_[0].weights.empty() && is_worth_sharing(context.plan, box.size())) {
    periodic_.emplace(box, modes);
    spectra_.emplace(blocked_.emplace(box, modes).spectra_size());
    context.runtime.is_dry() ? tables_.emplace(blocked_->response_size())
                             : tables_.emplace(blocked_->response(*periodic_));
    context.runtime.reserve_scratch(blocked_->scratch_size(), 0);
    form_team();
    return;
  }
  if (axes_[0].weights.empty()) {
    tables_.emplace(periodic_.emplace(box, modes).mode_table());
  } else {
    tables_.emplace(irregular_.emplace(irregular_box(box, axes_, walls), modes).tables());
  }
  const std::size_t scratch =
      irregular_ ? IrregularPoisson::scratch_size(box) : PoissonKernel::scratch_size(box);
  context.runtime.reserve_scratch(scratch, scratch);
  if constexpr (built_with_cuda) {
    context.runtime.on_each_gpu(
        [&](Cuda& device) { irregular_ ? irregular_->plan(device) : periodic_->plan(device); });
  }
}

void Poisson::prepare_electrons(const PeriodicBox& box, const std::optional<Walls>& walls) {
  boltzmann_ = {box.size(), box.points[0], electrons_->temperature, box.screening, !walls};
  std::array<Multigrid::Line, max_group_axes> lines;
  lines.fill({{0}, 1});
  for (std::size_t index = 0; const Axis& axis : axes_) {
    Multigrid::Line& line = lines.at(index++) = {coordinate_arrays({&axis, 1}), axis.length()};
    for (double& node : line.nodes) node -= axis.min;
  }
  lines[0].is_periodic = !walls;
  if (walls) lines[0].is_held = {!walls->sides[0].floats, !walls->sides[1].floats};
  std::vector<double> grid = volumes_of(axes_);
  multigrid_ = {lines, grid};
  boltzmann_grid_.emplace(grid);
  boltzmann_work_.emplace(BoltzmannArrays::size_for(box.size()) + multigrid_.work_size());
}

/// Where the solve is a good part of a step. Each member sends to every other, so teams are small.
void Poisson::form_team() {
  const RunPlan& plan = context_.plan;
  int velocities = 0;
  for (const Tiling& tiling : plan.tilings)
    velocities += divide_up(tiling.slow.points(), plan.ranks);
  const int most = velocities > 256 ? 1 : std::min({8, blocked_->panels(), blocked_->wave_rows()});
  const int teams = divide_up(plan.ranks, most);
  for (int team = 0; !team_.contains(context_.rank()); ++team)
    team_ = even_part(plan.ranks, teams, team);
  const auto panels = [&](int member) { return share_of(blocked_->panels(), member); };
  const auto rows = [&](int member) { return share_of(blocked_->wave_rows(), member); };
  for (int stage = 0; stage < 3; ++stage) {
    exchanges_.emplace_back(context_, team_, [&](int from, int to) {
      std::vector<SharedParts::Run> runs;
      const auto add = [&](std::size_t first, std::size_t count) {
        runs.push_back({first, count});
      };
      if (stage == 0) blocked_->visit_spectra(1, panels(from), rows(to), add);
      if (stage == 0 && to == 0) blocked_->visit_modes(panels(from), add);
      if (stage == 1)
        blocked_->visit_spectra(static_cast<int>(axes_.size()) + 1, panels(to), rows(from), add);
      if (stage == 2) blocked_->visit_field(panels(from), add);
      return runs;
    });
  }
}

DistributedArray Poisson::make_field() const {
  const auto points = static_cast<int>(points_of(axes_));
  const int components = static_cast<int>(axes_.size()) + 1;
  const std::size_t size = irregular_ ? irregular_->field_size() : periodic_->field_size();
  return {context_, "field",
          Tiling::of_field(axes_, Partition::whole(points), components,
                           size - 1UL * components * points)};
}

void Poisson::solve(const std::vector<double>& charges, const Buffers& densities,
                    const DistributedArray& field, const Conditions& now) {
  const auto iterate = [&]<class Kernel>(const Kernel& kernel) {
    const SolveBoltzmann<Kernel> codelet{kernel,
                                         multigrid_,
                                         boltzmann_,
                                         static_cast<int>(axes_.size()),
                                         electrons_->density,
                                         cell_volume(std::span(axes_).subspan(1)),
                                         charges,
                                         now.wall_potentials};
    context_.runtime.submit(field.row_options(0), codelet, densities, now.wall_charges, *tables_,
                            *boltzmann_grid_, *boltzmann_work_, *field.tile(), *now.electron_sums);
  };
  if (electrons_) {
    irregular_ ? iterate(*irregular_) : iterate(*periodic_);
  } else if (blocked_) {
    solve_in_blocks(charges, densities, *field.tile());
  } else if (irregular_) {
    context_.runtime.submit(field.row_options(0),
                            SolveIrregularPoisson{*irregular_, charges, now.wall_potentials},
                            densities, now.wall_charges, *tables_, *field.tile());
  } else {
    context_.runtime.submit(field.row_options(0), SolvePoisson{*periodic_, charges}, densities,
                            *tables_, *field.tile());
  }
}

void Poisson::solve_in_blocks(const std::vector<double>& charges, const Buffers& densities,
                              Buffer& field) {
  auto exchange = exchanges_.begin();
  const auto stage = [&](int lines, const auto& codelet_of, auto& read, Buffer& written) {
    const Range share = share_of(lines, context_.rank() - team_.begin);
    const int count = std::min(parts_for(context_.plan, points_of(axes_)), share.size());
    in_parts(context_, count, written, [&](const PartWriter& writer, int part) {
      const Range block = even_part(share.size(), count, part);
      writer.submit(context_.small_task("field block", 2, part),
                    codelet_of(PoissonBlock{
                        *blocked_, {share.begin + block.begin, share.begin + block.end}, lines}),
                    read, written);
    });
    exchange++->exchange(written);
  };
  const auto charge = [&](PoissonBlock own) { return TransformBoxCharge{own, charges}; };
  const auto waves = [](PoissonBlock own) { return ConvolveRows{own}; };
  const auto values = [](PoissonBlock own) { return TransformBoxField{own}; };
  stage(blocked_->panels(), charge, densities, *spectra_);
  stage(blocked_->wave_rows(), waves, *tables_, *spectra_);
  stage(blocked_->panels(), values, *spectra_, field);
}

}  // namespace vlasta::inline operators
