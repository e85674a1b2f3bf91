#include "solver/run/lone_failure.hpp"

#include <atomic>
#include <chrono>
#include <exception>
#include <iostream>
#include <mutex>
#include <new>
#include <thread>

namespace vlasta {
namespace {

using namespace std::chrono_literals;

constexpr int notice_tag = 32000;
constexpr auto time_for_notices = 200ms;
constexpr auto time_to_be_ended = 30s;

const World* handled_world = nullptr;
std::terminate_handler earlier_handler = nullptr;
std::atomic<bool> refuses_on_lack_of_memory = false;

struct LoneFailure {
  std::string message;
  int status = 1;
};

LoneFailure current_failure() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    return {"not enough memory; use fewer points or workers, or more hosts",
            refuses_on_lack_of_memory ? 2 : 1};
  } catch (const std::exception& error) {
    return {error.what()};
  } catch (...) {  // NOLINT(bugprone-empty-catch): it has no text.
  }
  return {"internal error"};
}

bool has_notice_from_below(const World& world, int rank) {
  int found = 0;
  // A probe may report only what an earlier one has let the library take in.
  MPI_Iprobe(MPI_ANY_SOURCE, notice_tag, world.communicator(), &found, MPI_STATUS_IGNORE);
  for (int from = 0; from < rank; ++from) {
    MPI_Iprobe(from, notice_tag, world.communicator(), &found, MPI_STATUS_IGNORE);
    if (found != 0) return true;
  }
  return false;
}

/// Several ranks may fail alike. Each tells the rest; of those that had not yet heard of another,
/// the lowest speaks.
bool speaks_for_all(const World& world) {
  if (has_notice_from_below(world, world.size())) return false;
  for (int to = 0; to < world.size(); ++to) {
    if (to == world.rank()) continue;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_CHAR, to, notice_tag, world.communicator(), &request);
    MPI_Request_free(&request);
  }
  for (auto waited = 0ms; waited < time_for_notices; waited += 10ms) {
    std::this_thread::sleep_for(10ms);
    if (has_notice_from_below(world, world.rank())) return false;
  }
  return true;
}

[[noreturn]] void end_all_ranks() {
  static std::mutex first_thread;
  first_thread.lock();
  const World& world = *handled_world;
  const LoneFailure failure = current_failure();
  if (world.size() == 1) {
    print_error(failure.message);
  } else if (speaks_for_all(world)) {
    print_error("on rank " + std::to_string(world.rank()) + ": " + failure.message);
  } else {
    std::this_thread::sleep_for(time_to_be_ended);
  }
  world.abort(failure.status);
}

}  // namespace

void print_error(const std::string& message) { std::cerr << "error: " + message + "\n"; }

void refuse_on_lack_of_memory(bool refuses) { refuses_on_lack_of_memory = refuses; }

LoneFailureHandler::LoneFailureHandler(const World& world) {
  handled_world = &world;
  earlier_handler = std::set_terminate(end_all_ranks);
}

LoneFailureHandler::~LoneFailureHandler() {
  std::set_terminate(earlier_handler);
  handled_world = nullptr;
}

}  // namespace vlasta
