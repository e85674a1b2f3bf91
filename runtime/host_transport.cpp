#include "runtime/host_transport.hpp"

#include <fmt/format.h>
#include <starpu_mpi.h>
#include <sys/uio.h>
#include <unistd.h>

#include <bit>
#include <random>
#include <sstream>
#include <system_error>

#include "runtime/access.hpp"
#include "runtime/shortcuts.hpp"
#include "runtime/timing.hpp"
#include "runtime/workers.hpp"

namespace vlasta::inline runtime {
namespace {

/// Smaller buffers take less time to copy than the two notes take to arrive.
constexpr std::size_t least_carried_size = 1 << 16;

bool read_from(pid_t process, std::uintptr_t address, std::span<std::byte> left) {
  while (!left.empty()) {
    const iovec here{left.data(), left.size()};
    const iovec there{std::bit_cast<void*>(address), left.size()};
    const ssize_t count = process_vm_readv(process, &here, 1, &there, 1, 0);
    if (count <= 0) return false;
    left = left.subspan(count);
    address += count;
  }
  return true;
}

struct Fetch {
  pid_t process;
  double* arrival;
};

void write_address(void** replicas, void* /*argument*/) {
  values_of(replicas[1])[0] = std::bit_cast<double>(values_of(replicas[0]).data());
}

void fetch_from_address(void** replicas, void* argument) {
  const Fetch& fetch = *static_cast<Fetch*>(argument);
  const auto address = std::bit_cast<std::uintptr_t>(values_of(replicas[1])[0]);
  if (!read_from(fetch.process, address, std::as_writable_bytes(values_of(replicas[0]))))
    throw std::system_error(errno, std::generic_category(), "cannot read another rank's tile");
  note_arrival(fetch.arrival);
  Workers::note_busy();
}

starpu_codelet step_of_message(const char* name, starpu_cpu_func_t function,
                               starpu_data_access_mode of_buffer, starpu_data_access_mode of_note) {
  starpu_codelet codelet{};
  codelet.name = name;
  codelet.where = function != nullptr ? STARPU_CPU : STARPU_NOWHERE;
  codelet.cpu_funcs[0] = function;
  codelet.nbuffers = 2;
  codelet.modes[0] = of_buffer;
  codelet.modes[1] = of_note;
  return codelet;
}

starpu_codelet offering = step_of_message("message_offer", write_address, STARPU_R, STARPU_W);
starpu_codelet fetching = step_of_message("message_fetch", fetch_from_address, STARPU_W, STARPU_RW);
starpu_codelet taking_turns = step_of_message("message_turn", nullptr, STARPU_RW, STARPU_RW);
starpu_codelet releasing = step_of_message("message_release", nullptr, STARPU_R, STARPU_R);

void submit_step(starpu_codelet& codelet, starpu_data_handle_t buffer, starpu_data_handle_t note,
                 Fetch* fetch = nullptr) {
  starpu_task* task = starpu_task_create();
  task->cl = &codelet;
  task->handles[0] = buffer;
  task->handles[1] = note;
  task->priority = std::min(2, starpu_sched_get_max_priority());
  task->cl_arg = task->callback_arg = fetch;
  task->callback_func = [](void* done) { delete static_cast<Fetch*>(done); };
  if (starpu_task_submit(task) != 0) throw std::runtime_error("no worker can copy a message");
}

}  // namespace

HostTransport::HostTransport(const World& world, bool wanted)
    : world_(world),
      first_rank_(world.rank() - world.rank_on_host()),
      pages_(world, wanted && takes_shortcut("shared_pages")) {
  if (!wanted || world.size() == 1) return;
  // Ranks in containers of their own cannot, or would find another process under that number.
  const std::uint64_t token = std::random_device()();
  const std::vector<std::string> offers =
      world.gather(fmt::format("{} {} {}", getpid(), std::bit_cast<std::uintptr_t>(&token), token));
  bool can_read = true;
  for (int rank = first_rank_; rank < first_rank_ + world.size_on_host(); ++rank) {
    std::uintptr_t address = 0;
    std::uint64_t expected = 0;
    std::uint64_t found = 0;
    std::istringstream(offers[rank]) >> processes_.emplace_back() >> address >> expected;
    can_read =
        can_read &&
        read_from(processes_.back(), address, std::as_writable_bytes(std::span(&found, 1))) &&
        found == expected;
  }
  if (world.max(can_read ? 0 : 1) == 1) processes_.clear();
}

bool HostTransport::carries(const Buffer& buffer, int other_rank) const {
  if (buffer.is_shared_) return true;
  return buffer.size() >= least_carried_size && other_rank >= first_rank_ &&
         other_rank < first_rank_ + std::ssize(processes_);
}

void HostTransport::share(Buffer& buffer, int from, int to) {
  buffer.is_shared_ =
      buffer.size() >= least_carried_size && pages_.place(*buffer.memory_, from, to);
}

starpu_data_handle_t HostTransport::note_of(Buffer& buffer, int other_rank) {
  std::unique_ptr<Buffer>& note = buffer.notes_[other_rank];
  if (!note) note = std::make_unique<Buffer>(1);
  return note->handle_;
}

void HostTransport::send(Buffer& source, int to, std::int64_t message, int priority) {
  starpu_data_handle_t note = note_of(source, to);
  submit_step(source.is_shared_ ? taking_turns : offering, source.handle_, note);
  starpu_mpi_isend_detached_prio(note, to, message, priority, world_.communicator(), nullptr,
                                 nullptr);
  if (source.is_shared_) return;
  starpu_mpi_irecv_detached(note, to, message, world_.communicator(), nullptr, nullptr);
  submit_step(releasing, source.handle_, note);
}

void HostTransport::receive(Buffer& target, int from, std::int64_t message, double* arrival) {
  starpu_data_handle_t note = note_of(target, from);
  if (target.is_shared_) {
    starpu_mpi_irecv_detached(note, from, message, world_.communicator(), note_arrival, arrival);
    return submit_step(taking_turns, target.handle_, note);
  }
  starpu_mpi_irecv_detached(note, from, message, world_.communicator(), nullptr, nullptr);
  submit_step(fetching, target.handle_, note, new Fetch{processes_[from - first_rank_], arrival});
  starpu_mpi_isend_detached(note, from, message, world_.communicator(), nullptr, nullptr);
}

}  // namespace vlasta::inline runtime
