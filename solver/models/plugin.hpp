#pragma once

#include "solver/models/task_model.hpp"

namespace vlasta::inline models {

/// Follows a run, such as a PCA or a diagnostic of the user's own. It is made on every rank before
/// the model starts, and in each dry run. All calls are collective, unless they say otherwise.
class Plugin {
 public:
  virtual ~Plugin() = default;

  /// What it adds to each row of the diagnostics.
  virtual std::vector<Quantity> quantities() const { return {}; }
  /// At each whole step, whose tasks need not be done. Returns the values of those quantities.
  virtual Row observe(std::int64_t /*step*/) { return {}; }
  /// For a dry run: takes all the memory that `observe` ever will.
  virtual void rehearse() { observe(0); }

  /// Before the first step. It changes nothing in `folder`, and may throw on one rank alone.
  virtual void open(const std::filesystem::path& /*folder*/) {}
  /// The file in that folder that it keeps, if any.
  virtual const char* file_name() const { return nullptr; }
  /// For rank 0 alone: brings that file up to date, and returns whether it was behind.
  virtual bool publish() { return false; }
  virtual void save(ArrayWriter& /*checkpoint*/) {}
  virtual void restore(ArrayReader& /*checkpoint*/, std::int64_t /*step*/) {}
};

struct PluginMaker {
  std::function<std::unique_ptr<Plugin>(TaskModel&)> make;
  std::function<bool(const Config&)> is_wanted = [](const Config&) { return true; };
};
using PluginMakers = std::vector<PluginMaker>;
using Plugins = std::vector<std::unique_ptr<Plugin>>;

inline Plugins make_plugins(const PluginMakers& makers, TaskModel& model) {
  Plugins plugins;
  for (const PluginMaker& maker : makers) {
    if (maker.is_wanted(model.config())) plugins.push_back(maker.make(model));
  }
  return plugins;
}

}  // namespace vlasta::inline models
