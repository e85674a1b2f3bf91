#include "runtime/world.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace vlasta::inline runtime {
namespace {

constexpr int notice_tag = 32000;

bool started_by_launcher() {
  constexpr std::array variables{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "PALS_RANKID"};
  return std::ranges::any_of(variables, [](const char* name) { return std::getenv(name); });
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

}  // namespace

World::World() : owns_process_(true) {
  if (!started_by_launcher()) return;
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
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &rank_on_host_);
  MPI_Comm_size(host, &size_on_host_);
  int first_on_host = 0;
  MPI_Comm_rank(communicator, &first_on_host);
  MPI_Bcast(&first_on_host, 1, MPI_INT, 0, host);
  MPI_Comm_free(&host);
  MPI_Comm_split(communicator, 0, first_on_host, &communicator_);
  MPI_Comm_rank(communicator_, &rank_);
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

std::string World::broadcast(std::string text, int from) const {
  if (is_alone()) return text;
  text.resize(max(rank_ == from ? std::ssize(text) : 0));
  complete([&](MPI_Request* request) {
    MPI_Ibcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, from, communicator_, request);
  });
  return text;
}

std::vector<std::string> World::gather(const std::string& text) const {
  std::vector<std::string> texts;
  texts.reserve(size_);
  for (int from = 0; from < size_; ++from) texts.push_back(broadcast(text, from));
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
  if (size_ > 1) MPI_Abort(communicator_, status);
  std::_Exit(status);
}

}  // namespace vlasta::inline runtime
