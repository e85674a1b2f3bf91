#pragma once

#include <string>

namespace vlasta {

/// Wall time since this process started.
double process_seconds();

/// Such as "850 us", "12.3 s" or "2 h 05 min".
std::string format_duration(double seconds);

}  // namespace vlasta
