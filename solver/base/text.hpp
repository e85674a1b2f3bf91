#pragma once

#include <cstdint>
#include <string>

namespace vlasta::inline base {

/// Such as "1 rank" or "3 ranks".
std::string count_of(std::int64_t count, const std::string& thing);
/// Such as "850 us", "12.3 s" or "2 h 05 min".
std::string format_duration(double seconds);
/// Such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace vlasta::inline base
