#include <algorithm>

#include "solver/io/writer_thread.hpp"

#include "solver/base/failure.hpp"

namespace vlasta::inline io {
namespace {

constexpr std::size_t most_held_bytes = 64 << 20;
/// Bounds the jobs that a stop has to wait for, however small they are.
constexpr std::size_t least_bytes_a_job = 32 << 10;

}  // namespace

WriterThread::WriterThread(const World& world)
    : world_(world.size() > 1 ? world.communicator() : MPI_COMM_NULL),
      thread_([this] { work(); }) {}

WriterThread::~WriterThread() {
  {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void WriterThread::post(Job job, std::size_t bytes) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return held_bytes_ < most_held_bytes; });
  held_bytes_ += jobs_.emplace_back(std::move(job), std::max(bytes, least_bytes_a_job)).second;
  changed_.notify_all();
}

bool WriterThread::has_failed() {
  const std::scoped_lock lock(mutex_);
  try {
    if (failure_) std::rethrow_exception(failure_);
  } catch (const SharedFailure&) {
    return true;
  }
  return false;
}

void WriterThread::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return held_bytes_ == 0; });
  if (failure_) std::rethrow_exception(failure_);
}

std::unique_lock<std::mutex> WriterThread::take_turn() {
  // A lone mutex could go back to the thread that has just had it, again and again.
  const std::scoped_lock waiting(next_turn_);
  return std::unique_lock(turn_);
}

void WriterThread::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return is_ending_ || !jobs_.empty(); });
    if (is_ending_) return;
    auto [job, bytes] = std::move(jobs_.front());
    jobs_.pop_front();
    std::exception_ptr failure = failure_;
    lock.unlock();
    try {
      if (!failure) job(world_);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    job = nullptr;
    lock.lock();
    failure_ = failure;
    held_bytes_ -= bytes;
    changed_.notify_all();
  }
}

}  // namespace vlasta::inline io
