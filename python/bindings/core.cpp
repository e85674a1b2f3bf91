// vlasta._core, whose calls _core.pyi describes.

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "python/bindings/python_call.hpp"
#include "solver/driver/case_outline.hpp"
#include "solver/driver/load_case.hpp"
#include "solver/driver/run_case.hpp"
#include "solver/driver/session.hpp"
#include "solver/io/hdf5.hpp"

namespace vlasta::python {
namespace {

using Values = py::array_t<double, py::array::c_style | py::array::forcecast>;

void translate(std::exception_ptr error) {
  const auto raise = [](const char* kind, const std::exception& cause) {
    PyErr_SetObject(py::module_::import("vlasta.errors").attr(kind).ptr(),
                    text_of(cause.what()).ptr());
  };
  try {
    if (error) std::rethrow_exception(std::move(error));
  } catch (const InputError& cause) {
    raise("InputError", cause);
  } catch (const SharedFailure& cause) {
    raise("RunFailed", cause);
  }
}

/// A copy, unless it has an `owner`. Given a count and not a shape, pybind11 before 2.12 makes the
/// stride 0 under NumPy 2.
Values array_of(std::span<const double> values, py::handle owner = {}) {
  return Values(std::vector{std::ssize(values)}, values.data(), owner);
}

py::dict axes_of(const std::vector<Coordinate>& axes) {
  py::dict nodes;
  for (const Coordinate& axis : axes) nodes[py::str(axis.name)] = array_of(axis.nodes);
  return nodes;
}

/// NumPy shares the memory.
py::tuple to_python(const MemoryArrays::Array& array) {
  using Owner = std::shared_ptr<HostMemory>;
  const py::capsule owner(std::make_unique<Owner>(array.memory).release(), [](void* pointer) {
    const std::unique_ptr<Owner> released(static_cast<Owner*>(pointer));
  });
  std::vector<Coordinate> axes = array.layout.slow_axes;
  axes.insert(axes.end(), array.layout.fast_axes.begin(), array.layout.fast_axes.end());
  py::object values = array_of(array.values(), owner);
  if (array.layout.precision == Precision::float32) values = values.attr("astype")("float32");
  return py::make_tuple(array.layout.path, array.layout.description, axes_of(axes), values);
}

py::tuple describe(const CaseOptions& input) {
  const auto world = make_world({});
  std::unique_ptr<Case> config;
  in_solver(*world, [&] { config = load_on_every_rank(*world, input); });
  return py::make_tuple(points_of(*config), config->runtime.gpus.value_or(0) > 0);
}

py::str run_whole(const CaseOptions& input, const std::string& folder, EarlierResults earlier,
                  bool traced, std::optional<int> ranks, const py::object& progress,
                  const py::object& reports) {
  const auto world = make_world(ranks);
  Interruption interruption;
  PythonStream of_progress(world->is_root() ? progress : py::none(), interruption);
  PythonStream of_reports(world->is_root() ? reports : py::none(), interruption);
  std::string made = folder;
  const RunRequest request{.folder = folder,
                           .earlier = earlier,
                           .traced = traced,
                           .is_asked_to_stop = [&] { return interruption.has_come(); },
                           .on_folder = [&](const std::filesystem::path& path) { made = path; },
                           .reports = &of_reports.console().out};
  Ending ending = Ending::finished;
  in_solver(*world, [&] {
    const auto config =
        load_on_every_rank(*world, input, earlier == EarlierResults::resume ? folder : "");
    Session::put_running_aside();
    ending = run_case(*world, *config, request, of_progress.console());
  });
  of_reports.console().out.flush();
  interruption.raise_if(ending == Ending::signal);
  return text_of(made);
}

/// A Session with its ranks.
class Stepper {
 public:
  Stepper(const CaseOptions& input, const std::string& folder, EarlierResults earlier,
          std::optional<int> ranks)
      : world_(make_world(ranks)) {
    in_solver(*world_, [&] {
      session_.emplace(*world_, load_on_every_rank(*world_, input), folder, earlier);
    });
  }

  Session& session() {
    if (!session_) throw InputError("this simulation is closed");
    return *session_;
  }

  void step(std::int64_t count, const py::object& progress) {
    Interruption interruption;
    PythonStream stream(world_->is_root() ? progress : py::none(), interruption);
    const std::int64_t last = session().steps_made() + count;
    in_solver(*world_, [&] {
      session().step(count, {.console = stream.console(),
                             .is_asked_to_stop = [&] { return interruption.has_come(); }});
    });
    interruption.raise_if(session().steps_made() < last);
  }

  py::list quantities() {
    py::list all;
    for (const Quantity& quantity : session().quantities())
      all.append(py::make_tuple(quantity.path, quantity.description, axes_of(quantity.axes)));
    return all;
  }

  Values rows() {
    const std::vector<Row>* rows = nullptr;
    in_solver(*world_, [&] { rows = &session().rows(); });
    const py::ssize_t width = rows->empty() ? 0 : std::ssize(rows->front());
    Values table({std::ssize(*rows), width});
    for (double* next = table.mutable_data(); const Row& row : *rows)
      next = std::ranges::copy(row, next).out;
    return table;
  }

  py::list file(FileKind kind) {
    MemoryArrays arrays;
    in_solver(*world_, [&] { arrays = session().file(kind); });
    py::list all;
    for (const auto& [path, array] : arrays.arrays()) all.append(to_python(array));
    return all;
  }

  py::tuple f(int species) {
    MemoryArrays::Array array;
    in_solver(*world_, [&] { array = session().f(species); });
    return to_python(array);
  }

  void set_f(int species, const Values& values) {
    const std::span given(values.data(), values.size());
    in_solver(*world_, [&] { session().set_f(species, given); });
  }

  std::vector<std::string> species() {
    std::vector<std::string> names;
    for (const SpeciesGrid& grid : session().config().species_grids) names.push_back(grid.name);
    return names;
  }

  void close() {
    if (!session_) return;
    in_solver(*world_, [&] {
      DeferredFailure failure;
      failure.attempt([&] { session_->close(); });
      session_.reset();
      failure.share(*world_);
    });
    world_ = make_world({});
  }

 private:
  std::unique_ptr<World> world_;
  std::optional<Session> session_;
};

void define(py::module_& module) {
  hdf5::start();
  py::register_local_exception_translator(translate);
  module.attr("version") = VLASTA_VERSION;
  py::class_<CaseOptions>(module, "Case")
      .def(py::init<std::string, std::vector<std::string>, std::optional<std::string>>());
  py::enum_<EarlierResults>(module, "Earlier")
      .value("refuse", EarlierResults::refuse)
      .value("resume", EarlierResults::resume)
      .value("overwrite", EarlierResults::overwrite);
  module.def("describe", describe);
  module.def("run", run_whole);
  module.def("outline", [](const std::string& folder) {
    std::string outline;
    in_solver(*make_world({}), [&] { outline = case_outline(folder); });
    return outline;
  });
  py::class_<Stepper>(module, "Stepper")
      .def(py::init<CaseOptions, std::string, EarlierResults, std::optional<int>>())
      .def("step", &Stepper::step)
      .def("steps", [](Stepper& it) { return it.session().steps_made(); })
      .def("dt", [](Stepper& it) { return it.session().config().time.dt; })
      .def("config", [](Stepper& it) { return it.session().config().resolved_toml; })
      .def("modes", [](Stepper& it) { return it.session().config().output.modes; })
      .def("species", &Stepper::species)
      .def("quantities", &Stepper::quantities)
      .def("rows", &Stepper::rows)
      .def("moments", [](Stepper& it) { return it.file(FileKind::moments); })
      .def("f", &Stepper::f)
      .def("set_f", &Stepper::set_f)
      .def("close", &Stepper::close);
}

}  // namespace
}  // namespace vlasta::python

PYBIND11_MODULE(_core, module) { vlasta::python::define(module); }
