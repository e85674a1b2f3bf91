#include "runtime/dry_run.hpp"

#include <algorithm>

namespace vlasta::inline runtime {
namespace {

thread_local DryRun* current_dry_run = nullptr;

}  // namespace

DryRun::DryRun(double most_bytes) : most_bytes_(most_bytes) { current_dry_run = this; }

DryRun::~DryRun() { current_dry_run = nullptr; }

DryRun* DryRun::current() { return current_dry_run; }

void DryRun::hold(double Usage::*amount, double change) {
  usage.*amount = std::max(usage.*amount, held_.*amount += change);
  if (change > 0 && held_.held_bytes() > most_bytes_) throw std::bad_alloc();
}

}  // namespace vlasta::inline runtime
