#pragma once

#include "codelets/torus/codelets.hpp"
#include "solver/operators/velocity_advection.hpp"

namespace vlasta::inline operators {

/// Moves guiding centres through a torus, by the splitting v, z, (r, theta), z, v. Each task finds
/// its own feet. Every rank makes the same calls.
class TorusAdvection {
 public:
  /// The ions of one mu.
  struct Level {
    /// `steady` has a plane for each v. It stays put wherever there is no field.
    Level(TorusAdvection& advection, double moment, std::span<const double> steady);

    double mu;
    Distribution f;
    VelocityAdvection along_v;
    Buffer equilibrium;
    /// What a step of `defect_dt` with no field adds to the equilibrium, and each step takes back.
    Buffer defect;
    double defect_dt = 0;
    Buffer motion_at_rest;
    DistributedArray motion;
  };

  /// The space blocks of `tiling` are whole planes. `tables` are those of `torus`.
  TorusAdvection(const Context& context, const Tiling& tiling, Interpolation scheme,
                 const TorusGrid& torus, std::span<const double> tables);

  /// Takes a level's motion from its flow in each z block,
  void displace(Level& level, const Buffers& flows);
  /// and moves it with that.
  void move(Level& level, double dt);
  Buffer& tables() { return tables_; }

 private:
  struct Planes {
    Buffer& tile;
    Range layers;
    Range velocities;
    std::int64_t step;
  };

  void find_defect(Level& level, double dt);
  void kick(Level& level, double dt, const Buffers& defect);
  void drift(Level& level, double dt);
  template <bool IsDrift>
  void shift_lines(const TaskOptions& options, const TorusLines& lines, const Buffers& tiles,
                   const Buffers& halos, Buffer& splines, Buffer& motion, const Buffers& defect);
  void move_planes(const TaskOptions& options, const TorusStep& step, const Planes& planes,
                   Buffer& motion, Buffer& equilibrium);
  /// Holds the coefficients between unfused tasks.
  Buffers next_stage(std::size_t size);

  Context context_;
  const Tiling& tiling_;
  Interpolation scheme_;
  TorusGrid torus_;
  std::vector<Range> z_blocks_;
  PlanePlan plan_;
  // After the plan, since their destructors wait for the tasks that use both.
  Buffer tables_;
  Buffer plane_splines_;
  std::optional<SweepMethod> along_z_;
  std::optional<SweepMethod> along_whole_v_;
  std::map<std::pair<std::size_t, int>, Buffer> stages_;  ///< By size and turn.
  int turn_ = 0;
};

}  // namespace vlasta::inline operators
