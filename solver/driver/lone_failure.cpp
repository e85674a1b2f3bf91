#include "solver/driver/lone_failure.hpp"

#include <atomic>
#include <chrono>
#include <exception>
#include <iostream>
#include <mutex>
#include <new>
#include <thread>

namespace vlasta::inline driver {
namespace {

using namespace std::chrono_literals;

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

[[noreturn]] void end_all_ranks() {
  static std::mutex first_thread;
  first_thread.lock();
  const World& world = *handled_world;
  const LoneFailure failure = current_failure();
  if (world.size() == 1) {
    print_error(failure.message);
  } else if (world.speaks_for_all()) {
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

}  // namespace vlasta::inline driver
