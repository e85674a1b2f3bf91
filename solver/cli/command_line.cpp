// The only file that includes CLI11, which is slow to compile.
#include "solver/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <iostream>
#include <memory>

#include "solver/analysis/pca/rebuild.hpp"
#include "solver/analysis/trace/explain.hpp"
#include "solver/base/failure.hpp"
#include "solver/base/input_error.hpp"
#include "solver/cli/commands.hpp"
#include "solver/cli/launch.hpp"
#include "solver/cli/python_commands.hpp"

namespace vlasta::inline cli {
namespace {

constexpr int most_ranks = 1 << 20;

/// For work that needs no other rank.
Command on_root_only(const std::function<void()>& work) {
  return {[work](const World& world, const PluginMakers&) {
    on_root(world, work);
    return exit_status::done;
  }};
}

/// An empty word is most often a shell variable that was never set.
CLI::Option* not_empty(CLI::Option* option) {
  return option->check([](const std::string& word) { return word.empty() ? "it is empty" : ""; });
}

void add_case_options(CLI::App& app, CaseOptions& options) {
  app.add_option("CONFIG", options.file, "A TOML config, a vlp4d .dat deck or a GX .in deck")
      ->type_name("")
      ->required();
  app.add_option("--set", options.overrides,
                 "Override a key, as in --set time.dt=0.05. VALUE is TOML, or else a bare string. "
                 "May be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_run(CLI::App& program, Command& chosen) {
  CLI::App& app = *program.add_subcommand("run", "Run a case, alone or under mpirun");
  const auto options = std::make_shared<RunOptions>();
  add_case_options(app, options->input);
  CLI::Option* output = app.add_option("--output", options->output,
                                       "The folder for the results; by default a new one in runs/");
  not_empty(output)->type_name("DIR");
  not_empty(app.add_option("--scheduler", options->scheduler,
                           "A StarPU policy, as listed by `vlasta info`"))
      ->type_name("NAME");
  app.add_flag("--trace", options->trace, "Record every task, for `vlasta trace` and Perfetto");
  CLI::Option* resume =
      app.add_flag("--resume", options->resume,
                   "Go on from the folder's checkpoint, or from step 0 if it has none yet")
          ->needs(output);
  app.add_flag("--overwrite", options->overwrite,
               "Replace the results in the folder. Other files there are kept")
      ->excludes(resume);
  app.footer("SIGTERM, SIGINT (Ctrl-C), SIGUSR1 and time.wall_limit stop a run with a checkpoint.");
  app.callback([options, &chosen] {
    chosen = {.execute =
                  [options](const World& world, const PluginMakers& plugins) {
                    return run_command(world, *options, plugins);
                  },
              .catches_signals = true};
  });
}

void add_check(CLI::App& program, Command& chosen) {
  CLI::App& app = *program.add_subcommand(
      "check", "Validate a case, and predict its tiles, memory, traffic and recurrence time");
  const auto options = std::make_shared<CheckOptions>();
  add_case_options(app, options->input);
  Cluster& cluster = options->cluster;
  const auto add_count = [&](const char* name, auto& value, int least, const char* help) {
    app.add_option(name, value, help)
        ->type_name("N")
        ->check(CLI::Range(least, most_ranks).description(""));
  };
  const auto add_amount = [&](const char* name, auto& value, const char* unit, const char* help) {
    app.add_option(name, value, help)
        ->type_name(unit)
        ->check(CLI::Range(1e-6, 1e6).description(""));
  };
  add_count("--ranks", cluster.ranks, 1, "Predict for this many ranks; by default 1");
  add_count("--gpus-per-host", cluster.gpus_per_host, 0,
            "Predict for another cluster, with so many");
  add_count("--ranks-per-host", cluster.ranks_per_host, 1,
            "By default one for each GPU, or else each core");
  add_amount("--gpu-memory", cluster.gpu_memory_gib, "GIB", "Of each of those GPUs; by default 80");
  add_amount("--network-rate", cluster.network_rate, "GB/S",
             "From one host to the others; by default 25");
  add_amount("--host-link-rate", cluster.host_link_rate, "GB/S", "Between the ranks of a host");
  add_amount("--sweep-rate", cluster.sweep_rate, "GB/S",
             "A rank's memory traffic, over the time of its step");
  app.callback([options, &chosen] {
    chosen = {[options](const World& world, const PluginMakers& plugins) {
      on_root(world, [&] { check_command(*options, plugins); });
      return exit_status::done;
    }};
  });
}

void add_tune(CLI::App& program, Command& chosen) {
  CLI::App& app = *program.add_subcommand(
      "tune", "Search tiles, workers, policy and kernel shapes, alone or under mpirun");
  const auto options = std::make_shared<TuneOptions>();
  add_case_options(app, options->input);
  not_empty(app.add_option("--write", options->file,
                           "Where to write the whole config, with the best settings found"))
      ->type_name("FILE")
      ->required();
  not_empty(app.add_option("--budget", options->budget_seconds,
                           "The most wall time to spend; by default 60"))
      ->type_name("SECONDS");
  app.footer("The search starts from both the defaults and the settings of CONFIG and --set.");
  app.callback([options, &chosen] {
    chosen = {[options](const World& world, const PluginMakers& plugins) {
      return tune_command(world, *options, plugins);
    }};
  });
}

void add_trace(CLI::App& program, Command& chosen) {
  CLI::App& app = *program.add_subcommand(
      "trace", "Explain where a traced run's time went, and write DIR/trace.html");
  const auto folders = std::make_shared<std::vector<std::string>>();
  app.add_option("DIR", *folders, "The folder of a run made with --trace; several are compared")
      ->type_name("")
      ->required();
  app.callback([folders, &chosen] {
    chosen = on_root_only([folders] {
      explain_traces({folders->begin(), folders->end()}, std::cout);
    });
  });
}

void add_plot(CLI::App& program, Command& chosen) {
  CLI::App& app = *program.add_subcommand("plot", "Draw a run's results into DIR/plots/");
  const auto options = std::make_shared<PlotOptions>();
  not_empty(
      app.add_option("DIR", options->folders,
                     "The folder of a run, which may still be going on; several are overlaid"))
      ->type_name("")
      ->required();
  const auto add_list = [&](const char* name, auto& values, const char* form, const char* help) {
    not_empty(app.add_option(name, values, help))
        ->type_name(form)
        ->delimiter(',')
        ->allow_extra_args(false);
  };
  add_list("--only", options->only, "NAME,...", "Only the pictures whose names begin so");
  add_list("--times", options->times, "T,...",
           "Draw fields and f at the stored times nearest these");
  app.add_option("--format", options->format, "By default png")
      ->check(CLI::IsMember({"png", "pdf", "svg"}));
  app.add_option("--dpi", options->dpi, "The resolution; by default 110")
      ->type_name("N")
      ->check(CLI::Range(20, 1200).description(""));
  app.add_flag("--log", options->log, "Logarithmic colours and axes");
  app.add_flag("--movie", options->movie, "Also make a GIF of each picture of fields or f");
  add_list("--window", options->window, "A,B", "Fit between these times");
  add_list("--mode", options->mode, "M,...", "Fit the mode of these numbers, or this ky");
  not_empty(app.add_option("--output", options->output, "Another folder for the pictures"))
      ->type_name("DIR");
  app.callback([options, &chosen] {
    chosen = {[options](const World& world, const PluginMakers&) {
      return world.is_root() ? plot_command(*options) : exit_status::done;
    }};
  });
}

void add_scan(CLI::App& program, Command& chosen) {
  CLI::App& app = *program.add_subcommand(
      "scan", "Run a case for each combination of values, and write the fits to DIR/scan.h5");
  const auto options = std::make_shared<ScanOptions>();
  add_case_options(app, options->input);
  app.add_option("--vary", options->varied, "A key and its values. May be repeated")
      ->type_name("KEY=A,B,...")
      ->allow_extra_args(false)
      ->required();
  not_empty(app.add_option("--output", options->output, "By default a new folder in runs/"))
      ->type_name("DIR");
  app.add_option("--jobs", options->jobs, "Runs at a time; by default one a core if they are small")
      ->type_name("N")
      ->check(CLI::Range(1, most_ranks).description(""));
  CLI::Option* resume =
      app.add_flag("--resume")->description("Go on with the runs in DIR, as by default");
  app.add_flag("--overwrite", options->overwrite, "Run them all anew")->excludes(resume);
  app.callback([options, &chosen] {
    chosen = {[options](const World& world, const PluginMakers&) -> int {
      if (world.communicator() != MPI_COMM_NULL)
        throw InputError("a scan starts its own processes; run it without mpirun");
      scan_command(*options);
    }};
  });
}

void add_rebuild(CLI::App& program, Command& chosen) {
  CLI::App& app = *program.add_subcommand(
      "rebuild", "Rebuild f or its moments at a time that a run's PCA stored, and state the error");
  const auto request = std::make_shared<RebuildRequest>();
  not_empty(app.add_option("DIR", request->folder, "The folder of a run with a [pca] table"))
      ->type_name("")
      ->required();
  CLI::Option* time = app.add_option("--time", request->time, "A stored time; by default the last");
  not_empty(time)->type_name("T");
  not_empty(app.add_option("--step", request->step, "The same, as a step"))
      ->type_name("N")
      ->excludes(time);
  not_empty(app.add_option("--components", request->components, "Use only the first K components"))
      ->type_name("K");
  app.add_flag("--moments", request->moments, "Write the moments instead of f");
  not_empty(app.add_option("--write", request->file,
                           "A new file; by default one in DIR/rebuilt/ or DIR/rebuilt-moments/"))
      ->type_name("FILE");
  app.callback([request, &chosen] {
    chosen = {[request](const World& world, const PluginMakers&) {
      require_joined_ranks(world);
      rebuild(world, *request, std::cout);
      return exit_status::done;
    }};
  });
}

void add_info(CLI::App& program, Command& chosen) {
  program.add_subcommand("info", "Show the version, build features, workers and policies")
      ->callback([&chosen] { chosen = on_root_only(info_command); });
}

Command printing(const std::string& text) {
  return on_root_only([text] { std::cout << text; });
}

Command refusing(const std::string& message) {
  return on_root_only([message] { throw InputError(message); });
}

}  // namespace

Command parse_command_line(int argc, const char* const* argv) {
  CLI::App program("Vlasta, a kinetic plasma solver on StarPU", "vlasta");
  program.set_version_flag("--version", "Vlasta " VLASTA_VERSION);
  program.require_subcommand(0, 1);
  program.footer(
      "Exit status: 0 done; 1 failed; 2 bad input, with nothing written; 3 stopped early, with a "
      "checkpoint.");
  Command chosen;
  for (const auto add :
       {add_run, add_scan, add_check, add_tune, add_trace, add_plot, add_rebuild, add_info}) {
    add(program, chosen);
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return printing(program.help());
  } catch (const CLI::CallForVersion&) {
    return printing(program.version() + "\n");
  } catch (const CLI::ParseError& error) {
    const auto named = program.get_subcommands();
    const std::string command = named.empty() ? "" : " " + named.front()->get_name();
    return refusing(std::string(error.what()) + "; see `vlasta" + command + " --help`");
  }
  return chosen.execute ? chosen : refusing("name a command\n\n" + program.help());
}

}  // namespace vlasta::inline cli
