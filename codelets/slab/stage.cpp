#include "codelets/slab/stage.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "codelets/common/prefetch.hpp"
#include "codelets/common/scratch.hpp"
#include "codelets/common/simd.hpp"

namespace vlasta::inline codelets {
namespace {

/// As many columns as let all their z, with the field and the sums, stay in the second cache.
int panel_of(const SlabGrid& grid) {
  return round_up(std::clamp(8192 / grid.z_points, 32, 1024), lane_block);
}

int padded_z(const SlabGrid& grid) { return round_up(grid.z_points, SlabGrid::z_at_once); }

/// The rows of each array at one z and the first v.
struct GroupRows {
  std::array<const double*, RungeKuttaStage::count> sources;
  double* target;
};

template <class Vector, int Moments>
class PanelPass {
 public:
  PanelPass(Cpu& device, const SlabStage& stage, const StageArrays& arrays)
      : stage_(stage),
        grid_(stage.grid),
        arrays_(arrays),
        stride_(arrays.target.point_step),
        pitch_(panel_of(grid_) + lanes_of<Vector>),
        rows_(grid_.z_points) {
    Scratch scratch(device.scratch);
    lines_ = scratch.take(padded_z(grid_) * pitch_);
    slopes_ = scratch.take(padded_z(grid_) * pitch_);
  }

  void run() {
    std::fill_n(arrays_.moments, Moments * grid_.z_points * stride_, 0.0);
    const int columns = stage_.columns.size();
    const int panels = divide_up(columns, panel_of(grid_));
    const int width = round_up(divide_up(columns, panels), lane_block);
    for (int mu = stage_.mus.begin; mu < stage_.mus.end; ++mu) {
      find_rows(mu);
      for (int first = 0; first < columns; first += width) {
        const Range panel{first, std::min(first + width, columns)};
        for (int v = 0; v < grid_.v_points; ++v) {
          if (stage_.parts.rate) differentiate(panel, v);
          for (int z = 0; z < grid_.z_points; ++z) finish_row(panel, z, v, mu);
        }
      }
    }
  }

 private:
  static constexpr int lanes = lanes_of<Vector>;

  void find_rows(int mu) {
    for (int z = 0; z < grid_.z_points; ++z) {
      const int plane = grid_.first_plane(z, mu - stage_.mus.begin);
      rows_[z].target = arrays_.target.at(plane);
      for (int index = 0; index < RungeKuttaStage::count; ++index) {
        rows_[z].sources[index] =
            stage_.reads(index) ? arrays_.sources[index].at(plane) : rows_[z].target;
      }
    }
  }

  /// Rows of different z lie a multiple of many pages apart, so they are first packed.
  void differentiate(Range panel, int v) {
    const int count = round_up(panel.size(), lanes);
    for (int z = 0; z < grid_.z_points; ++z) {
      const double* row = rows_[z].sources[stage_.stage.index] + v * stride_ + panel.begin;
      for (int at = 0; at < count; at += lanes)
        put(lines_ + z * pitch_ + at, fetch<Vector>(row + at));
    }
    const SlabGrid grid = grid_;
    const double* tables = arrays_.tables;
    const std::int64_t pitch = pitch_;
    for (int at = 0; at < count; at += lanes) {
      const auto line = [column = lines_ + at, pitch](int z) {
        return fetch<Vector>(column + z * pitch);
      };
      for (int first = 0; first < grid.z_points; first += SlabGrid::z_at_once) {
        Vector slopes[SlabGrid::z_at_once];
        grid.differentiate(tables, first, line, slopes);
        VLASTA_UNROLL
        for (int z = 0; z < SlabGrid::z_at_once; ++z)
          put(slopes_ + (first + z) * pitch + at, slopes[z]);
      }
    }
  }

  void finish_row(Range panel, int z, int v, int mu) {
    // Stores of doubles might touch members, for all that the compiler knows.
    const SlabStage stage = stage_;
    const VelocityNode node = grid_.node(arrays_.tables, v, mu);
    const GroupRows rows = rows_[z];
    const std::int64_t row = v * stride_;
    const std::int64_t part = grid_.z_points * stride_;
    const double* own = rows.sources[stage.stage.index];
    const double* field = arrays_.field + z * stride_;
    const double* j0 = arrays_.tables + grid_.j0_at(mu) + stage.columns.begin;
    const double* damping = arrays_.tables + grid_.damping_at() + stage.columns.begin;
    const double* slopes = slopes_ + z * pitch_ - panel.begin;
    double* sums = arrays_.moments + z * stride_;
    // Rows are too short for the processor to guess what comes next.
    const bool is_last_z = z + 1 == grid_.z_points;
    const GroupRows next = rows_[is_last_z ? 0 : z + 1];
    const std::int64_t next_row = is_last_z ? row + stride_ : row;
    for (int at = panel.begin; at < panel.end; at += lanes) {
      prefetch<Cache::second>(own + row + stride_ + at);
      prefetch<Cache::second>(next.target + next_row + at);
      for (int index = 0; index < (stage.stage.is_last() ? 3 : 1); ++index)
        prefetch<Cache::second>(next.sources[index] + next_row + at);

      StagePoint<Vector> point{};
      point.j0 = fetch<Vector>(j0 + at);
      point.own = fetch<Vector>(own + row + at);
      if (stage.reads_target()) point.target = fetch<Vector>(rows.target + row + at);
      if (stage.parts.rate) {
        point.dz_own = fetch<Vector>(slopes + at);
        point.dy_phi = fetch<Vector>(field + slab_dy_phi * part + at);
        point.dz_phi = fetch<Vector>(field + slab_dz_phi * part + at);
        point.damping = fetch<Vector>(damping + at);
      }
      if (stage.parts.advance) {
        point.start = stage.stage.start(
            point.own, [&](int index) { return fetch<Vector>(rows.sources[index] + row + at); });
      }
      const Vector result = point.result(stage, node);
      if (stage.writes_target()) put(rows.target + row + at, result);
      VLASTA_UNROLL
      for (int moment = 0; moment < Moments; ++moment) {
        double* sum = sums + moment * part + at;
        put(sum, fetch<Vector>(sum) + moment_term(moment, result, point.j0, node));
      }
    }
  }

  const SlabStage& stage_;
  const SlabGrid& grid_;
  const StageArrays& arrays_;
  std::int64_t stride_;
  std::int64_t pitch_;  ///< Of the rows of the scratch.
  std::vector<GroupRows> rows_;
  double* lines_;
  double* slopes_;
};

template <int Moments>
void run_with(Cpu& device, const SlabStage& stage, const StageArrays& arrays) {
  with_simd([&]<class Vector>() { PanelPass<Vector, Moments>(device, stage, arrays).run(); });
}

}  // namespace

std::size_t cpu_stage_scratch(const SlabGrid& grid) {
  return 2 * (std::size_t{1} * padded_z(grid) * (panel_of(grid) + lane_block) + Scratch::slack);
}

void run_stage(Cpu& device, const SlabStage& stage, const StageArrays& arrays) {
  const FlushDenormals flush;
  if (stage.parts.moments == 0) return run_with<0>(device, stage, arrays);
  if (stage.parts.moments == 1) return run_with<1>(device, stage, arrays);
  run_with<slab_moments>(device, stage, arrays);
}

}  // namespace vlasta::inline codelets
