#include "solver/operators/mapped_field.hpp"
#include "codelets/mapped/codelets.hpp"
#include "solver/array/parts.hpp"

namespace vlasta::inline operators {

namespace {

/// Of the error of a guess from the last two potentials, which is itself of second order in time.
constexpr double reduction_at_midpoints = 3e-2;
constexpr double reduction_at_ends = 3e-3;

}  // namespace

MappedField::MappedField(const Context& context, const MappedProblem& problem,
                         SpectralBounds bounds, const std::vector<Axis>& space_axes)
    : context_(context),
      kernel_(problem.map, bounds),
      parts_(std::clamp(parts_for(context.plan, problem.map.grid().plane() / 2), 1,
                        divide_up(problem.map.grid().radii, 8))),
      waves_{{0, spectrum_columns(problem.map.grid()) / 2}},
      tables_(kernel_.tables_size()),
      work_(kernel_.work_size()),
      sums_(2UL * wave_sums * waves_[0].size() + problem.map.grid().radii),
      flow_(context, "field",
            Tiling::of_field(space_axes,
                             Partition::whole(static_cast<int>(problem.map.grid().plane())),
                             flow_parts)) {
  if (!context.runtime.is_dry()) kernel_.tabulate(problem, tables_.overwrite().data());
  context.runtime.reserve_scratch(kernel_.scratch_size(false), kernel_.scratch_size(true));
  context.runtime.on_each_gpu([&](Cuda& device) { kernel_.plan(device); });
}

std::vector<Range> MappedField::ring_parts() const {
  std::vector<Range> rings(parts_);
  for (int part = 0; part < parts_; ++part)
    rings[part] = MappedKernel::part_of(kernel_.layout().grid.radii, parts_, part);
  return rings;
}

template <MappedStage Stage>
void MappedField::submit(Buffer& charge, const MappedSolve& solve) {
  in_parts(context_, parts_, work_, [&](const PartWriter& writer, int part) {
    writer.submit(context_.small_task("field", 2, part),
                  SolveMapped<Stage>{{kernel_, parts_, part}, solve}, charge, tables_, work_);
  });
}

void MappedField::solve(const DistributedArray& densities, Wanted wanted) {
  using enum MappedStage;
  Buffer& density = *densities.tile();
  const double reduction = wanted.is_midpoint ? reduction_at_midpoints : reduction_at_ends;
  const MappedSolve solve{solves_ < 2 ? 0.0 : 1.0,
                          kernel_.steps_for(solves_ == 0 ? kernel_.full_reduction() : reduction)};
  if (is_restored_) {
    submit<charge>(density, {});
  } else if (parts_ == 1 && context_.plan.fuse) {
    submit<all>(density, solve);
  } else {
    submit<charge>(density, {});
    submit<load>(density, {solve.extrapolation, {}});
    for (const ChebyshevStep step : solve.steps) {
      submit<residual>(density, {0, {step}});
      submit<inwards>(density, {0, {step}});
      submit<outwards>(density, {0, {step}});
      submit<correction>(density, {0, {step}});
    }
  }
  if (!std::exchange(is_restored_, false)) solves_ = std::min(solves_ + 1, 2.0);

  const auto in_each_part = [&]<class Codelet>(Buffer& written, auto&... read) {
    in_parts(context_, parts_, written, [&](const PartWriter& writer, int part) {
      writer.submit(context_.small_task("field", 2, part), Codelet{{kernel_, parts_, part}},
                    read..., tables_, written);
    });
  };
  in_each_part.operator()<InterpolateMappedFlow>(*flow_.tile(), work_);
  if (!wanted.sums) return;
  in_each_part.operator()<TransformMappedPotential>(work_, *flow_.tile());
  in_each_part.operator()<SumMappedField>(sums_, *flow_.tile(), work_);
}

std::vector<double> MappedField::coefficients(int solves_ago) {
  const RingLayout& layout = kernel_.layout();
  const HostView<const double> work = work_.read();
  std::vector<double> values;
  for (int ring = 0; ring <= layout.rings; ++ring)
    std::copy_n(&work[solves_ago * layout.size() + layout.at(ring)], layout.grid.angles,
                std::back_inserter(values));
  return values;
}

void MappedField::keep(Archive& checkpoint) {
  const RingLayout& layout = kernel_.layout();
  std::vector<double> values = coefficients(0);
  std::ranges::copy(coefficients(1), std::back_inserter(values));
  checkpoint.keep(
      {"potential_splines",
       "coefficients of the last two potentials",
       {counting("solve", 2)},
       {counting("spline_ring", layout.rings + 1), counting("spline_angle", layout.grid.angles)}},
      std::span(values));
  checkpoint.keep(list_layout("solves", "how many of those there have been", "count", 1),
                  std::span(&solves_, 1));
  if (!checkpoint.is_read()) return;
  is_restored_ = true;
  const HostView<double> work = work_.overwrite();
  for (int line = 0; line < 2 * (layout.rings + 1); ++line) {
    double* ring =
        &work[line / (layout.rings + 1) * layout.size() + layout.at(line % (layout.rings + 1))];
    std::copy_n(&values[1L * line * layout.grid.angles], layout.grid.angles, ring);
    for (int row = 0; row < layout.grid.angles; ++row) layout.copy_round(ring, row);
  }
}

}  // namespace vlasta::inline operators
