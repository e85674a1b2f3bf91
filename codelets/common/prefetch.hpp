#pragma once

namespace vlasta::inline codelets {

enum class Cache { second = 2, first = 3 };

/// GCC drops the call of a function that does nothing but prefetch. The empty asm keeps it.
template <Cache Into = Cache::first>
void prefetch(const void* address) {
  __builtin_prefetch(address, 0, static_cast<int>(Into));
  asm volatile("");
}

}  // namespace vlasta::inline codelets
