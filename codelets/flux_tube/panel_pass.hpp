#pragma once

#include <algorithm>

#include "codelets/common/scratch.hpp"
#include "codelets/flux_tube/advance.hpp"
#include "codelets/flux_tube/sums.hpp"

namespace vlasta::inline codelets {

/// Takes a stage through its steps, a panel at a time. `Visit` is a device's loop:
/// `visit(rows, parts, body)` calls `body.cell<Lanes>(row, column, some parts)` for all of them.
template <class Real, class Visit>
class PanelPass {
 public:
  PanelPass(const Visit& visit, std::span<double> memory, const TubeStage& stage,
            const StagePanel& panel, const StageArrays<Real>& arrays)
      : visit_(visit), stage_(stage), grid_(stage.grid), panel_(panel), arrays_(arrays) {
    Scratch scratch(memory);
    piece_.grid = grid_;
    piece_.tables = arrays.tables;
    piece_.field_stride = stage.field_stride;
    piece_.stride = arrays.target.point_step;
    piece_.pitch = panel.pitch(grid_);
    piece_.h = scratch.take<Real>(panel.h_rows(grid_) * piece_.pitch);
    piece_.shared = scratch.take<Real>(panel.shared_rows(grid_) * piece_.pitch);
    piece_.sums = scratch.take<Real>(panel.sum_rows(grid_) * piece_.pitch);
  }

  void run() {
    for (offset_ = 0; offset_ < stage_.columns.size(); offset_ += panel_.columns) {
      piece_.first_column = stage_.columns.begin + offset_;
      piece_.columns = std::min(panel_.columns, stage_.columns.size() - offset_);
      piece_.field = arrays_.field != nullptr ? arrays_.field + offset_ : nullptr;
      for (int ring = stage_.rings.begin; ring < stage_.rings.end; ring += panel_.rings) {
        piece_.rings = {ring, std::min(ring + panel_.rings, stage_.rings.end)};
        if (stage_.parts.rate) prepare_h(arrays_.sources[stage_.stage.index]);
        if (stage_.writes_target()) grid_.is_uniform ? advance<true>() : advance<false>();
        sum(stage_.parts.sums);
      }
    }
  }

 private:
  /// Calls `action(groups, first)` for the panel's part of each tile. `first(strip)` is its start.
  template <class Action>
  void for_each_tile(const Action& action) {
    const int skipped = stage_.rings.begin * grid_.z_points;
    const Range wanted{piece_.rings.begin * grid_.z_points - skipped,
                       piece_.rings.end * grid_.z_points - skipped};
    const StripOf<Real>& tiles = arrays_.target;
    for (int group = wanted.begin; group < wanted.end;) {
      const int plane = group * grid_.v_points;
      const int end =
          std::min(wanted.end, tiles.first_point[tiles.tile_of(plane) + 1] / grid_.v_points);
      piece_.first_group = skipped + group;
      action(end - group, [&](const StripOf<Real>& strip) {
        return strip.tiles > 0 ? strip.at(plane) + offset_ : nullptr;
      });
      group = end;
    }
  }

  void prepare_h(const StripOf<Real>& g) {
    for_each_tile([&](int groups, const auto& first) {
      visit_(groups, grid_.v_blocks(), FillH<Real>{piece_, first(g)});
    });
    if (grid_.is_uniform) {
      const DifferentiateSlab<Real> body{piece_};
      visit_(piece_.rings.size() * grid_.v_points * body.z_blocks(), 1, body);
    }
    if (grid_.has_collisions)
      visit_(piece_.rings.size() / grid_.mu_points * grid_.z_points, 1, SumRestored<Real>{piece_});
  }

  template <bool IsUniform>
  void advance() {
    const StripOf<Real>* from = arrays_.sources;
    for_each_tile([&](int groups, const auto& first) {
      visit_(groups, grid_.v_blocks(),
             AdvanceG<Real, IsUniform>{piece_,
                                       stage_.stage,
                                       stage_.parts,
                                       stage_.reads_target(),
                                       static_cast<Real>(stage_.damping_factor),
                                       first(from[stage_.stage.index]),
                                       {first(from[0]), first(from[1]), first(from[2])},
                                       first(arrays_.target)});
    });
  }

  void sum(StageSums sums) {
    if (sums == StageSums::none) return;
    if (sums == StageSums::sources) {
      sum_along_v<2>();
      return sum_rings<true>(1);
    }
    sum_along_v<tube_moments>();
    if (sums == StageSums::moments_and_loss) {
      prepare_h(arrays_.target);
      piece_.first_group = piece_.rings.begin * grid_.z_points;
      visit_(piece_.rings.size() * grid_.z_points, 1, SumLoss<Real>{piece_});
    }
    sum_rings<false>(grid_.species);
  }

  template <int Count>
  void sum_along_v() {
    for_each_tile([&](int groups, const auto& first) {
      visit_(groups, 1, SumAlongV<Real, Count>{piece_, first(arrays_.target)});
    });
  }
  template <bool Sources>
  void sum_rings(int species) {
    visit_(species * grid_.z_points, 1,
           SumRings<Real, Sources>{piece_, piece_.rings.begin == stage_.rings.begin,
                                   arrays_.sums + offset_});
  }

  Visit visit_;
  const TubeStage& stage_;
  const TubeGrid& grid_;
  StagePanel panel_;
  const StageArrays<Real>& arrays_;
  StagePiece<Real> piece_{};
  int offset_ = 0;  ///< Of the panel's columns, within the block.
};

}  // namespace vlasta::inline codelets
