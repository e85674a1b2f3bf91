#include "solver/operators/torus_advection.hpp"
#include "codelets/fill/join.hpp"

namespace vlasta::inline operators {

TorusAdvection::Level::Level(TorusAdvection& advection, double moment,
                             std::span<const double> steady)
    : mu(moment),
      f(advection.context_, "ions", advection.tiling_, {}),
      along_v(f, {.interpolation = advection.scheme_, .uses_spares = false}),
      equilibrium(steady),
      defect(steady.size()),
      motion_at_rest(TorusMotion(advection.torus_.grid, 1).size()),
      motion(advection.context_, "motion",
             Tiling::of_field(
                 f.space_axes(), Partition::whole(f.tiling().fast.points()), 1,
                 TorusMotion(advection.torus_.grid, advection.z_blocks_.back().end).size() -
                     f.tiling().fast.points())) {
  if (advection.along_z_) return;
  const SweepScheme scheme{.interpolation = advection.scheme_, .uses_spares = false};
  advection.along_z_.emplace(f, scheme,
                             std::array{whole_axis(advection.z_blocks_.back().end, true)});
  advection.along_whole_v_.emplace(f, scheme,
                                   std::array{whole_axis(advection.torus_.velocities, false)});
}

TorusAdvection::TorusAdvection(const Context& context, const Tiling& tiling, Interpolation scheme,
                               const TorusGrid& torus, std::span<const double> tables)
    : context_(context),
      tiling_(tiling),
      scheme_(scheme),
      torus_(torus),
      plan_(scheme, torus.grid, /*go_on=*/true),
      tables_(tables),
      plane_splines_(plan_.tables()) {
  const auto plane = static_cast<int>(torus.grid.plane());
  for (int block = 0; block < tiling.fast.blocks(); ++block)
    z_blocks_.push_back(
        {tiling.fast.block(block).begin / plane, tiling.fast.block(block).end / plane});
}

void TorusAdvection::displace(Level& level, const Buffers& flows) {
  context_.runtime.submit(context_.small_task("motion"), DisplaceTorus{torus_, level.mu, z_blocks_},
                          flows, tables_, *level.motion.tile());
}

void TorusAdvection::move(Level& level, double dt) {
  if (dt != level.defect_dt) find_defect(level, dt);
  kick(level, dt / 2, {});
  drift(level, dt / 2);
  const Range columns = level.f.own_columns();
  for (int row = 0; row < std::ssize(z_blocks_); ++row) {
    const TaskOptions options = level.f.row_options(row);
    for (int column = columns.begin; column < columns.end; ++column) {
      move_planes(options, {torus_, z_blocks_.back().end, dt},
                  {*level.f.tile(row, column), z_blocks_[row], tiling_.slow.block(column),
                   tiling_.stride()},
                  *level.motion.tile(), level.equilibrium);
    }
    level.f.release(options, {row, row + 1}, columns);
  }
  drift(level, dt / 2);
  kick(level, dt / 2, {&level.defect});
}

void TorusAdvection::find_defect(Level& level, double dt) {
  level.defect_dt = dt;
  const TaskOptions options = context_.small_task("equilibrium");
  const auto plane = static_cast<int>(torus_.grid.plane());
  Runtime& runtime = context_.runtime;
  runtime.submit(options, DisplaceTorus{torus_, level.mu, {{0, 1}}}, Buffers(), tables_,
                 level.motion_at_rest);
  runtime.submit(options, JoinRecord{0, level.defect.size()}, Buffers{&level.equilibrium},
                 level.defect);
  const auto half_kick = [&](const Buffers& taken) {
    shift_lines<false>(
        options,
        {{torus_, 1, dt / 2}, {along_whole_v_->plan, {{0, torus_.velocities}, plane, plane, 1}}},
        {&level.defect}, {}, along_whole_v_->tables, level.motion_at_rest, taken);
  };
  half_kick({});
  move_planes(options, {torus_, 1, dt}, {level.defect, {0, 1}, {0, torus_.velocities}, plane},
              level.motion_at_rest, level.equilibrium);
  half_kick({&level.equilibrium});
}

void TorusAdvection::kick(Level& level, double dt, const Buffers& defect) {
  Force bound(level.motion);
  level.along_v.kick_by(
      bound, dt, [&](SweepMethod& method, const TileRow& row, const RowWithHalos& tiles) {
        Buffers halos{tiles.lower_halo, tiles.upper_halo};
        std::erase(halos, nullptr);
        shift_lines<false>(row.options,
                           {{torus_, z_blocks_.back().end, dt},
                            {method.plan, tiles.shape, tiles.lower_halo != nullptr},
                            static_cast<int>(row.first_column / torus_.grid.plane()),
                            row.first_row},
                           tiles.own, halos, method.tables, *level.motion.tile(), defect);
      });
}

void TorusAdvection::drift(Level& level, double dt) {
  const int layers = z_blocks_.back().end;
  const Range own = level.f.own_columns();
  for (int column = own.begin; layers > 1 && column < own.end; ++column) {
    const Range velocities = tiling_.slow.block(column);
    const TaskOptions options = level.f.column_options(column);
    shift_lines<true>(options,
                      {{torus_, layers, dt},
                       {along_z_->plan, tiling_.column_shape(velocities.size())},
                       0,
                       velocities.begin},
                      level.f.column(column), {}, along_z_->tables, *level.motion.tile(), {});
    level.f.release(options, level.f.own_rows(), {column, column + 1});
  }
}

template <bool IsDrift>
void TorusAdvection::shift_lines(const TaskOptions& options, const TorusLines& lines,
                                 const Buffers& tiles, const Buffers& halos, Buffer& splines,
                                 Buffer& motion, const Buffers& defect) {
  const std::size_t length = lines.strip.plan->outline().points() + 2 * ShiftLines<IsDrift>::margin;
  context_.runtime.reserve_scratch(8 * length, 0);
  const auto submit = [&](const auto& codelet, const Buffers& stage) {
    context_.runtime.submit(options, codelet, tiles, halos, splines, tables_, motion, defect,
                            stage);
  };
  if (context_.plan.fuse) return submit(SweepTorusLines<IsDrift, true, true>{lines}, {});
  const Buffers stage = next_stage(length * lines.rows(IsDrift) * torus_.grid.plane());
  submit(SweepTorusLines<IsDrift, true, false>{lines}, stage);
  submit(SweepTorusLines<IsDrift, false, true>{lines}, stage);
}

void TorusAdvection::move_planes(const TaskOptions& options, const TorusStep& step,
                                 const Planes& planes, Buffer& motion, Buffer& equilibrium) {
  const PlaneSweep sweep = plan_.bind(nullptr, planes.layers.size(), planes.velocities.size(), 1);
  constexpr std::size_t slack = 4L * GatherTorus::slack;
  context_.runtime.reserve_scratch(cpu_plane_scratch(sweep) + slack,
                                   context_.plan.fuse ? cuda_plane_scratch(sweep) + slack : 0);
  const auto submit = [&]<PlaneSteps Steps>(const Buffers& stage) {
    context_.runtime.submit(
        options,
        SweepTorusPlanes<Steps>{step, plan_, planes.layers, planes.velocities, planes.step},
        planes.tile, plane_splines_, tables_, motion, equilibrium, stage);
  };
  if (context_.plan.fuse) return submit.operator()<PlaneSteps::all>({});
  const Buffers stage = next_stage(sweep.groups() * sweep.row_layout().group_step + slack);
  submit.operator()<PlaneSteps::radial>(stage);
  submit.operator()<PlaneSteps::poloidal>(stage);
  submit.operator()<PlaneSteps::interpolation>(stage);
}

Buffers TorusAdvection::next_stage(std::size_t size) {
  turn_ = (turn_ + 1) % std::max(context_.plan.cpu_workers + context_.plan.gpu_workers, 1);
  return {&stages_.try_emplace({size, turn_}, size).first->second};
}

}  // namespace vlasta::inline operators
