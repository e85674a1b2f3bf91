#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/output/arrays.hpp"

namespace vlasta {

struct ModelContext;
class TaskModel;
namespace pca {
class Analysis;
}

/// The in-situ PCA of each species of a model, which it only ever reads. It must not outlive the
/// model. All calls are collective, unless they say otherwise.
class Pca {
 public:
  /// Changes nothing in `folder`, which exists. It may throw on one rank alone.
  Pca(const ModelContext& context, TaskModel& model, const std::filesystem::path& folder);
  ~Pca();

  /// Samples the model's current step, if that is due and not yet done. The model need not be
  /// drained.
  void sample(std::int64_t step);
  /// For rank 0 alone: brings pca.h5 up to date, and returns whether it was behind.
  bool publish();

  void save(ArrayWriter& checkpoint);
  void restore(ArrayReader& checkpoint, std::int64_t step);

 private:
  void settle();

  const World& world_;
  const Config& config_;
  std::filesystem::path file_;
  std::vector<std::unique_ptr<pca::Analysis>> species_;
  int times_ = 0;
  int published_times_ = 0;
};

}  // namespace vlasta
