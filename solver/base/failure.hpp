#pragma once

#include <exception>
#include <stdexcept>

#include "runtime/world.hpp"

namespace vlasta::inline base {

/// Thrown on every rank at once, so that all may unwind and shut down in order: exit status 1.
class SharedFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Holds back what went wrong on this rank until the ranks next meet, so that none is left waiting.
class DeferredFailure {
 public:
  /// Runs `action`, unless an earlier one has failed.
  template <class Action>
  void attempt(const Action& action) {
    if (error_) return;
    try {
      action();
    } catch (const std::exception&) {
      error_ = std::current_exception();
    }
  }

  bool happened() const { return error_ != nullptr; }
  /// Throws the failure, if there is one, on this rank alone.
  void rethrow() const;
  /// Collective. Throws the failure of the lowest rank that has one on every rank: an InputError
  /// as it is, and anything else as a SharedFailure.
  void share(const World& world) const;

 private:
  std::exception_ptr error_;
};

/// Collective. Runs `action` on every rank; if it throws on any, it throws on all.
template <class Action>
void on_every_rank(const World& world, const Action& action) {
  DeferredFailure failure;
  failure.attempt(action);
  failure.share(world);
}

/// Collective. Runs `action` on rank 0; if it throws, every rank throws.
template <class Action>
void on_root(const World& world, const Action& action) {
  on_every_rank(world, [&] {
    if (world.is_root()) action();
  });
}

}  // namespace vlasta::inline base
