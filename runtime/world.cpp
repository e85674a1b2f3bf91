#include "runtime/world.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <thread>

namespace vlasta::inline runtime {
namespace {

constexpr int notice_tag = 32000;
constexpr int text_tag = 32001;

bool started_by_launcher() {
  constexpr std::array variables{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "PALS_RANKID"};
  return std::ranges::any_of(variables, [](const char* name) { return std::getenv(name); });
}

/// Over TCP, Open MPI asks the receiver before it sends a large message. The answer waits behind
/// that rank's own halos, so the two directions would take turns. Buffers are made only as needed.
void send_halos_over_tcp_at_once() {
  for (const char* size : {"OMPI_MCA_btl_tcp_eager_limit", "OMPI_MCA_btl_tcp_max_send_size"})
    setenv(size, "16777216", 0);
  for (const char* count : {"OMPI_MCA_btl_tcp_free_list_num", "OMPI_MCA_btl_tcp_free_list_inc"})
    setenv(count, "1", 0);
}

template <class Start>
void complete(const Start& start) {
  MPI_Request request = MPI_REQUEST_NULL;
  start(&request);
  int done = 0;
  while (PMPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

/// Given any other communicator, MPICH ends a rank only when that next calls MPI.
void abort_all_ranks(int status) { MPI_Abort(MPI_COMM_WORLD, status); }

/// MPI's own handler would exit with the error's number, which may mean "stopped" or "bad input".
// NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature.
void end_on_error(MPI_Comm* /*communicator*/, int* code, ...) {
  std::array<char, MPI_MAX_ERROR_STRING> reason{};
  int length = 0;
  MPI_Error_string(*code, reason.data(), &length);
  std::fprintf(stderr, "error: MPI failed: %s\n", reason.data());
  abort_all_ranks(1);
}

}  // namespace

World::World() : owns_process_(true) {
  if (!started_by_launcher()) return;
  send_halos_over_tcp_at_once();
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threading);
  join(MPI_COMM_WORLD);
}

World::World(MPI_Comm communicator) {
  if (communicator != MPI_COMM_NULL) join(communicator);
}

void World::join(MPI_Comm communicator) {
  int threading = 0;
  MPI_Query_thread(&threading);
  MPI_Comm_size(communicator, &size_);
  if (size_ > 1 && threading < MPI_THREAD_MULTIPLE) {
    throw std::runtime_error("MPI does not provide MPI_THREAD_MULTIPLE, which Vlasta needs");
  }
  if (MPI_Comm_dup(communicator, &communicator_) != MPI_SUCCESS)
    throw std::runtime_error("MPI cannot duplicate the communicator");
  make_errors_fatal();  // Those made from it inherit that.
  MPI_Comm given = communicator_;
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(given, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &rank_on_host_);
  MPI_Comm_size(host, &size_on_host_);
  int first_on_host = 0;
  MPI_Comm_rank(given, &first_on_host);
  MPI_Bcast(&first_on_host, 1, MPI_INT, 0, host);
  MPI_Comm_free(&host);
  MPI_Comm_split(given, 0, first_on_host, &communicator_);
  MPI_Comm_free(&given);
  MPI_Comm_rank(communicator_, &rank_);
}

void World::make_errors_fatal() const {
  if (is_alone()) return;
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(end_on_error, &handler);
  MPI_Comm_set_errhandler(communicator_, handler);
  MPI_Errhandler_free(&handler);
}

World::~World() {
  if (communicator_ == MPI_COMM_NULL) return;
  MPI_Comm_free(&communicator_);
  if (owns_process_) MPI_Finalize();
}

void World::barrier() const { max(0); }

std::int64_t World::max(std::int64_t value) const {
  if (is_alone()) return value;
  complete([&](MPI_Request* request) {
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, communicator_, request);
  });
  return value;
}

void World::sum(std::span<double> values) const {
  if (is_alone()) return;
  complete([&](MPI_Request* request) {
    MPI_Ireduce(is_root() ? MPI_IN_PLACE : values.data(), values.data(),
                static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM, 0, communicator_, request);
  });
}

void World::sum_on_all(std::span<double> values) const {
  constexpr std::size_t at_once = 1 << 24;
  for (std::size_t first = 0; !is_alone() && first < values.size(); first += at_once) {
    const auto count = static_cast<int>(std::min(at_once, values.size() - first));
    complete([&](MPI_Request* request) {
      MPI_Iallreduce(MPI_IN_PLACE, &values[first], count, MPI_DOUBLE, MPI_SUM, communicator_,
                     request);
    });
  }
}

std::string World::broadcast(std::string text, int from) const {
  if (is_alone()) return text;
  text.resize(max(rank_ == from ? std::ssize(text) : 0));
  complete([&](MPI_Request* request) {
    MPI_Ibcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, from, communicator_, request);
  });
  return text;
}

std::vector<int> World::gather_sizes(const std::string& text) const {
  std::vector<int> sizes(size_, static_cast<int>(text.size()));
  complete([&](MPI_Request* request) {
    MPI_Iallgather(MPI_IN_PLACE, 1, MPI_INT, sizes.data(), 1, MPI_INT, communicator_, request);
  });
  return sizes;
}

std::vector<std::string> World::gather(const std::string& text) const {
  std::vector<std::string> texts(size_, text);
  if (is_alone()) return texts;
  const std::vector<int> sizes = gather_sizes(text);
  std::vector<int> starts(size_);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::string all(starts.back() + sizes.back(), '\0');
  complete([&](MPI_Request* request) {
    MPI_Iallgatherv(text.data(), sizes[rank_], MPI_CHAR, all.data(), sizes.data(), starts.data(),
                    MPI_CHAR, communicator_, request);
  });
  for (int from = 0; from < size_; ++from) texts[from] = all.substr(starts[from], sizes[from]);
  return texts;
}

/// A message each, since together they may be more than MPI can count.
std::vector<std::string> World::gather_on_root(const std::string& text) const {
  if (is_alone()) return gather(text);
  const std::vector<int> sizes = gather_sizes(text);
  if (!is_root()) {
    complete([&](MPI_Request* request) {
      MPI_Isend(text.data(), sizes[rank_], MPI_CHAR, 0, text_tag, communicator_, request);
    });
    return {};
  }
  std::vector<std::string> texts{text};
  for (int from = 1; from < size_; ++from) {
    char* bytes = texts.emplace_back(sizes[from], '\0').data();
    complete([&](MPI_Request* request) {
      MPI_Irecv(bytes, sizes[from], MPI_CHAR, from, text_tag, communicator_, request);
    });
  }
  return texts;
}

bool World::has_notice_from_below(int rank) const {
  int found = 0;
  // A probe may report only what an earlier one has let the library take in.
  MPI_Iprobe(MPI_ANY_SOURCE, notice_tag, communicator_, &found, MPI_STATUS_IGNORE);
  for (int from = 0; from < rank; ++from) {
    MPI_Iprobe(from, notice_tag, communicator_, &found, MPI_STATUS_IGNORE);
    if (found != 0) return true;
  }
  return false;
}

/// Each tells the rest. Of those that had not yet heard of another, the lowest speaks.
bool World::speaks_for_all() const {
  if (has_notice_from_below(size_)) return false;
  for (int to = 0; to < size_; ++to) {
    if (to == rank_) continue;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_CHAR, to, notice_tag, communicator_, &request);
    MPI_Request_free(&request);
  }
  for (int look = 0; look < 20; ++look) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (has_notice_from_below(rank_)) return false;
  }
  return true;
}

void World::abort(int status) const {
  if (size_ > 1) abort_all_ranks(status);
  std::_Exit(status);
}

}  // namespace vlasta::inline runtime
