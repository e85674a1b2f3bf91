#pragma once

namespace vlasta::inline cli {

/// From here on the signals that ask for a stop are only noted, and a write to a closed pipe or
/// past the file size limit fails instead of ending the process. Call it before MPI starts.
void catch_signals();

/// Whether such a signal has reached this process since `catch_signals`.
bool stop_was_signalled();

}  // namespace vlasta::inline cli
