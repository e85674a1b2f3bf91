#pragma once

#include <mutex>
#include <unordered_map>

struct CUevent_st;
struct CUstream_st;

namespace vlasta::inline runtime {

/// StarPU starts a task once those before it have finished, which idles a GPU for some 20 µs each
/// time. Where one GPU runs every task, the order of its stream is enough: tasks count as done once
/// queued on this stream, and copies and waits catch up with it. One exists at a time.
class RunAhead {
 public:
  /// On the thread of the GPU.
  RunAhead();
  ~RunAhead();
  RunAhead(const RunAhead&) = delete;
  RunAhead& operator=(const RunAhead&) = delete;

  CUstream_st* stream() const { return stream_; }
  /// Makes `other` wait, if anything runs ahead: for the last task that wrote the replica which it
  /// is to fetch, or with null for all that has been queued.
  static void catch_up(CUstream_st* other, const void* fetched);
  /// After queueing a task that writes it.
  void note_written(const void* replica);

 private:
  CUstream_st* stream_ = nullptr;
  std::mutex mutex_;
  /// An event costs time, so a replica gets one only once it has been fetched.
  std::unordered_map<const void*, CUevent_st*> last_writes_;
};

}  // namespace vlasta::inline runtime
