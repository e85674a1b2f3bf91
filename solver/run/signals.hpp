#pragma once

namespace vlasta {

/// From here on SIGTERM, SIGINT and SIGUSR1 are only noted, and a write to a closed pipe or past
/// the file size limit fails instead of ending the process.
void catch_signals();

/// Whether one of the three has reached this process since `catch_signals`.
bool stop_was_signalled();

}  // namespace vlasta
