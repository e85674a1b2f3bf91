#pragma once

#include "codelets/displacement/codelet.hpp"
#include "solver/array/distributed_array.hpp"

namespace vlasta::inline operators {

/// A field to kick with. It holds for as long as the field's values do.
class Force {
 public:
  /// What may change a field that has stood still.
  struct Plasma {
    double current = 0;
    double frequency_squared = 0;
  };

  /// Its components are those of one `level` of the field, from the `first` on.
  explicit Force(const DistributedArray& field, int first = 0, int level = 0)
      : field_(&field), first_(first), level_(level) {}

  /// The tile that holds a block of space which starts at `point`, and where its values lie there.
  Buffer& tile_at(int point) const;
  Rates rates_at(int point, int components) const;
  /// How wide a halo must be for shifts of `scale` times some components, along an axis of so many
  /// `points`. Collective. It waits for the field, unless `follow` has settled the answer.
  int halo_cells(Range components, double scale, int points);
  /// Says that this field comes a `time` after `earlier`. Its largest size is then taken to change
  /// no faster than three times the last pace of any point, and what the `plasma` adds. Without
  /// that, nothing is assumed. Collective. It waits for the earlier field, and throws SharedFailure
  /// if its kicks passed halos that were chosen so.
  void follow(Force& earlier, double time, std::optional<Plasma> plasma);
  /// Throws that on this rank alone.
  void check_promise();

 private:
  struct Largest {
    LaterValues values;
    std::optional<double> on_any_rank = {};
    double promised = std::numeric_limits<double>::infinity();  ///< What the halos allow.
  };
  using Components = std::pair<int, int>;

  double settle(Largest& largest) const;

  const DistributedArray* field_;
  int first_;
  int level_;
  std::map<Components, Largest> largest_;
  double time_ = 0;                                   ///< Since the field before,
  std::map<Components, std::vector<double>> before_;  ///< and its values.
  std::map<Components, std::pair<double, double>> bounds_;
};

}  // namespace vlasta::inline operators
