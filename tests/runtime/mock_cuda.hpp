#pragma once

#include <set>
#include <string>

namespace vlasta::mock_cuda {

inline constexpr double memory_bytes = 1 << 30;

/// From now on this process sees a GPU for each letter, which is also its identity.
void show(const std::string& letters);
/// Those on which CUDA would have made a context since then.
std::set<char> touched();
int resets();

}  // namespace vlasta::mock_cuda
