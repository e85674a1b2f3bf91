#include "runtime/trace_recorder.hpp"

#include <fmt/format.h>
#include <starpu.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

namespace vlasta::inline runtime {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskEvent, codelet, tile, rank, worker, step, start, end, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransferEvent, from, to, rank, between_ranks, start, end, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceWorker, name, is_gpu)

namespace {

std::atomic<TraceRecorder*> active = nullptr;

using Causes = std::vector<std::int64_t>;

struct Message {
  std::int64_t id = 0;
  TransferEvent event;
  Causes waits_for;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Message, id, event, waits_for)

/// One rank's part of a trace, with dependencies still in that rank's own numbers.
struct Part {
  std::vector<TraceWorker> workers;
  std::vector<TaskEvent> tasks;
  std::vector<Causes> causes;
  std::vector<TransferEvent> copies;
  std::vector<Message> received;
  std::map<std::int64_t, Causes> sent;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, workers, tasks, causes, copies, received, sent)

std::string name_of_node(unsigned node) {
  if (starpu_node_get_kind(node) != STARPU_CUDA_RAM) return "host";
  return fmt::format("gpu {}", starpu_memory_node_get_devid(node));
}

std::vector<TraceWorker> list_workers() {
  std::vector<TraceWorker> workers;
  for (int worker = 0, cpu = 0; worker < static_cast<int>(starpu_worker_get_count()); ++worker) {
    const bool is_gpu = starpu_worker_get_type(worker) == STARPU_CUDA_WORKER;
    workers.push_back({is_gpu ? name_of_node(starpu_worker_get_memory_node(worker))
                              : fmt::format("cpu {}", cpu++),
                       is_gpu});
  }
  return workers;
}

/// Joins the ranks' parts, following each message back to the task that wrote it.
class Joiner {
 public:
  explicit Joiner(const std::vector<Part>& parts) : parts_(parts) {
    for (int rank = 0; rank < std::ssize(parts); ++rank) {
      const Part& part = parts[rank];
      first_task_.push_back(static_cast<int>(trace_.tasks.size()));
      trace_.workers.push_back(part.workers);
      trace_.tasks.insert(trace_.tasks.end(), part.tasks.begin(), part.tasks.end());
      trace_.transfers.insert(trace_.transfers.end(), part.copies.begin(), part.copies.end());
      for (const auto& [id, causes] : part.sent) senders_[id] = rank;
    }
  }

  Trace join() {
    for (int rank = 0; rank < std::ssize(parts_); ++rank) {
      for (int task = 0; task < std::ssize(parts_[rank].tasks); ++task) {
        const std::set<int> before = tasks_behind(rank, parts_[rank].causes[task]);
        trace_.tasks[first_task_[rank] + task].predecessors.assign(before.begin(), before.end());
      }
      for (const Message& message : parts_[rank].received) add_transfer(rank, message);
    }
    return std::move(trace_);
  }

 private:
  std::set<int> tasks_behind(int rank, const Causes& causes) const {
    std::set<int> tasks;
    for (const std::int64_t cause : causes) {
      if (cause >= 0) {
        tasks.insert(first_task_[rank] + static_cast<int>(cause));
      } else {
        const int sender = senders_.at(-1 - cause);
        tasks.merge(tasks_behind(sender, parts_[sender].sent.at(-1 - cause)));
      }
    }
    return tasks;
  }

  /// A message is under way from when its values are ready and its target is free.
  void add_transfer(int rank, Message message) {
    message.waits_for.push_back(-1 - message.id);
    for (const int task : tasks_behind(rank, message.waits_for)) {
      message.event.start = std::max(message.event.start, trace_.tasks[task].end);
    }
    message.event.start = std::min(message.event.start, message.event.end);
    trace_.transfers.push_back(message.event);
  }

  const std::vector<Part>& parts_;
  std::vector<int> first_task_;
  std::map<std::int64_t, int> senders_;
  Trace trace_;
};

}  // namespace

TraceRecorder::TraceRecorder(const World& world) : world_(world) { active = this; }

TraceRecorder::~TraceRecorder() { active = nullptr; }

void TraceRecorder::start_gpu_clock([[maybe_unused]] const Cuda& device) {
  if constexpr (built_with_cuda) {
    const std::scoped_lock lock(mutex_);
    gpu_starts_[device.index] = mark_moment(device.stream);
  }
}

void TraceRecorder::resolve_gpu_times([[maybe_unused]] const Cuda& device) {
  if constexpr (built_with_cuda) {
    const std::scoped_lock lock(mutex_);
    traced_ = false;
    std::vector<Timing*> timings;
    const auto gather = [&](auto& records) {
      for (auto& record : records) {
        if (record.timing.worker == starpu_worker_get_id()) timings.push_back(&record.timing);
      }
    };
    gather(tasks_);
    gather(copies_);
    resolve_events(timings, gpu_starts_.at(device.index), mark_moment(device.stream));
  }
}

void TraceRecorder::begin_step(std::int64_t step, bool traced) {
  step_ = step;
  traced_ = traced;
  if (!traced) histories_.clear();
}

std::vector<TraceRecorder::Cause> TraceRecorder::depend(const Buffer& buffer, Mode mode,
                                                        Cause user) {
  History& history = histories_[&buffer];
  std::vector<Cause> causes =
      mode == Mode::read || history.readers.empty() ? history.writer : history.readers;
  if (mode == Mode::read) {
    history.readers.push_back(user);
  } else {
    history = {{user}, {}};
  }
  return causes;
}

Timing* TraceRecorder::add_task(const Task& task, const TaskOptions& options) {
  if (!traced_) return nullptr;
  const Cause id = std::ssize(tasks_);
  RecordedTask& record = tasks_.emplace_back();
  record.event.codelet = task.name;
  record.event.tile = options.block < 0 ? std::string(options.subject)
                                        : fmt::format("{} {}", options.subject, options.block);
  record.event.rank = world_.rank();
  record.event.step = step_;
  record.event.bytes = task.bytes;
  for (const Task::Use& use : task.uses) {
    std::ranges::copy(depend(*use.buffer, use.mode, id), std::back_inserter(record.causes));
  }
  return &record.timing;
}

void TraceRecorder::add_send(std::int64_t message, const Buffer& source) {
  if (traced_) sends_[message] = histories_[&source].writer;
}

double* TraceRecorder::add_receive(std::int64_t message, int from, const Buffer& target) {
  if (!traced_) return nullptr;
  receives_.push_back({message, from, static_cast<double>(target.size() * sizeof(double)),
                       now_in_microseconds(), 0, depend(target, Mode::write, -1 - message)});
  return &receives_.back().arrival;
}

Timing* TraceRecorder::add_copy(unsigned from_node, unsigned to_node, std::size_t bytes) {
  TraceRecorder* recorder = active;
  if (recorder == nullptr) return nullptr;
  const std::scoped_lock lock(recorder->mutex_);
  if (!recorder->traced_) return nullptr;
  Copy& copy = recorder->copies_.emplace_back();
  copy.event = {name_of_node(from_node), name_of_node(to_node), recorder->world_.rank()};
  copy.event.bytes = static_cast<double>(bytes);
  return &copy.timing;
}

std::string TraceRecorder::serialise(double origin) const {
  Part part{.workers = list_workers(),
            .tasks = {},
            .causes = {},
            .copies = {},
            .received = {},
            .sent = sends_};
  const auto timed = [origin](auto event, const Timing& timing) {
    event.start = timing.start - origin;
    event.end = timing.end - origin;
    return event;
  };
  for (const RecordedTask& task : tasks_) {
    part.tasks.push_back(timed(task.event, task.timing));
    part.tasks.back().worker = task.timing.worker;
    part.causes.push_back(task.causes);
  }
  for (const Copy& copy : copies_) part.copies.push_back(timed(copy.event, copy.timing));
  for (const Receive& receive : receives_) {
    const TransferEvent event{fmt::format("rank {}", receive.from),
                              fmt::format("rank {}", world_.rank()),
                              world_.rank(),
                              true,
                              receive.posted - origin,
                              receive.arrival - origin,
                              receive.bytes};
    part.received.push_back({receive.message, event, receive.causes});
  }
  std::string bytes;
  nlohmann::json::to_cbor(part, bytes);
  return bytes;
}

Trace TraceRecorder::collect() {
  const double root_origin = std::stod(world_.broadcast(fmt::format("{}", origin_)));
  const std::vector<std::string> serialised =
      world_.gather_on_root(serialise(root_origin - clock_offset(world_)));
  if (!world_.is_root()) return {};
  std::vector<Part> parts;
  parts.reserve(serialised.size());
  for (const std::string& bytes : serialised) {
    parts.push_back(nlohmann::json::from_cbor(bytes).get<Part>());
  }
  return Joiner(parts).join();
}

}  // namespace vlasta::inline runtime
