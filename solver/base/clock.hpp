#pragma once

namespace vlasta::inline base {

/// Wall time since this process started.
double process_seconds();

}  // namespace vlasta::inline base
