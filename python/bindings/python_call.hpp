#pragma once

#include <pybind11/pybind11.h>

#include <mutex>
#include <optional>
#include <ostream>
#include <sstream>

#include "solver/base/input_error.hpp"
#include "solver/driver/lone_failure.hpp"
#include "solver/run/time_loop.hpp"

namespace vlasta::python {

namespace py = pybind11;

/// A user's file name need not be UTF-8.
inline py::str text_of(const std::string& bytes) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeFSDefaultAndSize(bytes.data(), std::ssize(bytes)));
}

/// The ranks of an mpi4py communicator's Fortran handle, or with none this process alone.
inline std::unique_ptr<World> make_world(std::optional<int> handle) {
  return std::make_unique<World>(handle ? MPI_Comm_f2c(*handle) : MPI_COMM_NULL);
}

/// Runs `work` without the GIL, and one call at a time.
template <class Work>
void in_solver(const World& world, const Work& work) {
  static std::mutex turn;
  thread_local bool is_inside = false;
  if (is_inside) throw std::runtime_error("Vlasta was called from within one of its own calls");
  std::exception_ptr error;
  {
    const py::gil_scoped_release released;
    const std::scoped_lock lock(turn);
    is_inside = true;
    if (world.size() == 1) {
      DeferredFailure failure;
      failure.attempt(work);
      is_inside = false;
      return failure.rethrow();
    }
    // What one rank alone throws must end them all: unwinding would wait for the others.
    const LoneFailureHandler handler(world);
    [&]() noexcept {
      try {
        work();
      } catch (const InputError&) {
        error = std::current_exception();
      } catch (const SharedFailure&) {
        error = std::current_exception();
      }
    }();
    is_inside = false;
  }
  if (error) std::rethrow_exception(error);
}

/// Lets Python's signal handlers run now and then, and keeps what they raise.
class Interruption {
 public:
  /// Without the GIL.
  bool has_come() {
    constexpr double seconds_between_looks = 0.05;
    if (raised_ || process_seconds() < looked_at_ + seconds_between_looks)
      return raised_.has_value();
    const py::gil_scoped_acquire acquired;
    looked_at_ = process_seconds();
    if (PyErr_CheckSignals() != 0) raised_.emplace();
    return raised_.has_value();
  }

  void keep(const py::error_already_set& error) { raised_ = error; }

  /// With the GIL, after a stop. Ranks that had no signal of their own stop as for Ctrl-C.
  void raise_if(bool was_stopped) {
    if (raised_) throw *raised_;
    if (!was_stopped) return;
    PyErr_SetNone(PyExc_KeyboardInterrupt);
    throw py::error_already_set();
  }

 private:
  double looked_at_ = process_seconds();
  std::optional<py::error_already_set> raised_;
};

/// A stream into a Python file, or with None into nothing. A signal's handler may run while that
/// file is written, so what it raises is kept.
class PythonStream : private std::stringbuf {
 public:
  PythonStream(py::object file, Interruption& interruption)
      : file_(std::move(file)),
        interruption_(interruption),
        is_terminal_(!file_.is_none() && file_.attr("isatty")().cast<bool>()) {}

  Console console() { return {out_, is_terminal_}; }

 private:
  int sync() override {
    const std::string text = str();
    str("");
    if (file_.is_none() || text.empty()) return 0;
    const py::gil_scoped_acquire acquired;
    try {
      file_.attr("write")(text_of(text));
      file_.attr("flush")();
    } catch (const py::error_already_set& error) {
      // A closed pipe is no reason to stop a run.
      if (!error.matches(PyExc_OSError)) interruption_.keep(error);
    }
    return 0;
  }

  py::object file_;
  Interruption& interruption_;
  bool is_terminal_;
  std::ostream out_{this};
};

}  // namespace vlasta::python
