#pragma once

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
  /// Makes `other` wait for all that has been queued, if anything runs ahead.
  static void catch_up(CUstream_st* other);

 private:
  CUstream_st* stream_ = nullptr;
};

}  // namespace vlasta::inline runtime
