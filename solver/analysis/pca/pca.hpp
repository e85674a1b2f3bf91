#pragma once

#include "solver/models/plugin.hpp"

namespace vlasta::inline analysis {

/// The in-situ PCA of each species, which only ever reads the model.
PluginMaker pca_maker();

}  // namespace vlasta::inline analysis
