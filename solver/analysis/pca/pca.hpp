#pragma once

#include "solver/models/plugin.hpp"

namespace vlasta::inline analysis {

/// The in-situ PCA of each species, which only ever reads the model. Null if the config has none.
std::unique_ptr<Plugin> make_pca(TaskModel& model);

}  // namespace vlasta::inline analysis
