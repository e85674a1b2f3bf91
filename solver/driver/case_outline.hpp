#pragma once

#include <filesystem>
#include <string>

namespace vlasta::inline driver {

/// What the fit must know of the case in `folder`, and only the config's reader can work out. It is
/// JSON, and null if the case cannot be read:
/// - `box`: the ends of each space axis.
/// - `forcing`: for each row of the diagnostics, the field that drives, sources and sinks impose.
/// - `charge_over_mass`, `velocity_spacings`: the largest of any species.
std::string case_outline(const std::filesystem::path& folder);

}  // namespace vlasta::inline driver
