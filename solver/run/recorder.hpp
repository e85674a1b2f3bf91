#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/models/model.hpp"
#include "solver/output/checkpoint.hpp"
#include "solver/output/diagnostics.hpp"
#include "solver/output/series.hpp"
#include "solver/pca/pca.hpp"

namespace vlasta {

/// Knows which files are due at which step, and has the model fill them.
class Recorder {
 public:
  /// Changes nothing in `folder`, which exists. It may throw on rank 0 alone.
  Recorder(const World& world, const Config& config, Model& model, std::filesystem::path folder,
           Pca* pca = nullptr);

  /// Collective. Puts the model and the diagnostics back to where `checkpoint` was written.
  void restore(Checkpoint& checkpoint);
  std::int64_t first_step() const { return restored_step_.value_or(0); }

  /// Takes the rows that the model has completed. Throws at the first that is not finite.
  void take_rows();
  const Diagnostics& diagnostics() const { return diagnostics_; }
  /// Brings diagnostics.h5, pca.h5 and the indexes up to date. Only rank 0 does anything.
  void publish();
  /// The same, but no more often than keeps its share of the wall time small.
  void publish_now_and_then(double now);

  /// Collective. Lets the PCA see this step; the model need not be drained.
  void sample(std::int64_t step);
  bool anything_due(std::int64_t step) const;
  /// Collective, on a drained model. A run that is `stopping` always gets a checkpoint.
  void write_due(std::int64_t step, bool stopping);

 private:
  struct Periodic {
    Series files;
    std::int64_t every;
    void (Model::*write)(ArrayWriter&);
  };

  bool is_due(std::int64_t every, std::int64_t step) const;
  bool checkpoint_is_due(std::int64_t step) const;

  const World& world_;
  const Config& config_;
  Model& model_;
  Pca* pca_;
  std::filesystem::path folder_;
  Diagnostics diagnostics_;
  std::vector<Periodic> periodic_;
  std::optional<std::int64_t> restored_step_;
  std::optional<double> next_publication_;
};

}  // namespace vlasta
