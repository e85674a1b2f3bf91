#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "solver/models/flux_tube/gx_deck.hpp"

#include "solver/config/limits.hpp"
#include "solver/config/toml.hpp"
#include "solver/models/flux_tube/gx_keys.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// Reads a deck's tables, and writes the config's. Each value keeps the line that it came from.
class DeckReader {
 public:
  DeckReader(std::string_view text, const std::string& file)
      : deck_(parse_toml(text, file)), root_(deck_, no_constants_) {
    config_.place = file;
  }

  Value read() {
    // First, since another geometry has keys of its own.
    if (root_.has("Geometry")) shape();
    check_gx_keys(root_);
    config_.find_or_add("model", "flux-tube");
    read_grid();
    read_geometry();
    read_species();
    read_plasma();
    read_dissipation();
    read_run();
    return std::move(config_);
  }

 private:
  /// A key of the deck, or GX's default for it.
  Setting key(const char* table, const char* name, Value::Data usual) const {
    return root_.optional(table).optional(name, std::move(usual));
  }
  bool has(const char* table, const char* name) const { return root_.optional(table).has(name); }
  static std::int64_t count(const Setting& setting) { return setting.integer(1, 1 << 16); }

  void put(std::initializer_list<std::string_view> path, Value::Data data, const Setting& source) {
    Value* value = &config_;
    for (const std::string_view name : path) value = &value->find_or_add(name, {});
    value->data = std::move(data);
    value->place = source.origin();
  }
  void put_real(std::initializer_list<std::string_view> path, const Setting& source) {
    put(path, source.real(), source);
  }
  void put_count(std::initializer_list<std::string_view> path, const Setting& source) {
    put(path, count(source), source);
  }

  /// GX counts the waves, or the points of which two thirds are kept.
  std::pair<std::int64_t, Setting> waves(const char* of_waves, const char* of_points,
                                         int signs) const {
    const Setting table = root_.required("Dimensions");
    if (!table.has(of_points)) return {count(table.required(of_waves)), table.required(of_waves)};
    const std::int64_t kept = 1 + signs * ((count(table.required(of_points)) - 1) / 3);
    if (table.has(of_waves) && count(table.required(of_waves)) != kept)
      table.required(of_waves).refuse(
          fmt::format("{} makes {} waves; remove one of the two", of_points, kept));
    return {kept, table.required(of_points)};
  }

  void read_grid() {
    const auto [x_waves, of_x] = waves("nkx", "nx", 2);
    const auto [y_waves, of_y] = waves("nky", "ny", 1);
    const Setting y0 = key("Domain", "y0", 10.0);
    const Setting periods = key("Dimensions", "nperiod", 1);
    const std::int64_t turns = 2 * count(periods) - 1;
    const Setting boundary = key("Domain", "boundary", "linked");
    const bool is_periodic = boundary.choice({"linked", "periodic"}) == 1;
    put({"grid", "kx", "points"}, x_waves - (1 - x_waves % 2), of_x);
    put({"grid", "ky", "points"}, y_waves, of_y);
    put({"grid", "ky", "step"}, 1 / y0.positive_real(), y0);
    put_count({"grid", "theta", "points"}, key("Dimensions", "ntheta", 32));
    put({"grid", "theta", "turns"}, turns, periods);
    put({"grid", "theta", "boundary"}, *boundary.text(), boundary);
    put_count({"grid", "v", "points"}, key("Dimensions", "nhermite", 4));
    put_count({"grid", "mu", "points"}, key("Dimensions", "nlaguerre", 2));
    if (x_waves <= 2) return;

    const Setting x0 = key("Domain", "x0", -1.0);
    const double width = x0.real() > 0 ? x0.real() : y0.real();
    const double shear = std::abs(shear_of_deck());
    if (is_periodic || shear < 1e-5 || y_waves == 1)
      return put({"grid", "kx", "step"}, 1 / width, x0);
    if (has("Domain", "jtwist")) {
      const Setting links = root_.required("Domain").required("jtwist");
      return put({"grid", "kx", "links"}, std::abs(links.integer(-4095, 4095)), links);
    }
    const double links =
        std::round(2 * std::numbers::pi * shear * static_cast<double>(turns) * width / y0.real());
    put({"grid", "kx", "links"}, static_cast<std::int64_t>(std::clamp(links, 1.0, 1e9)), x0);
  }

  double shear_of_deck() const {
    return key("Geometry", "zero_shat", false).boolean() ? 0 : key("Geometry", "shat", 0.8).real();
  }

  std::string shape() const {
    const Setting option = root_.required("Geometry").required("geo_option");
    const Names shapes{"miller", "s-alpha", "slab"};
    if (option.text() && std::ranges::count(shapes, *option.text()) == 0) {
      option.refuse(
          fmt::format("Vlasta lacks the geometry {}. It takes {}, and in a config of its own a "
                      "table of coefficients",
                      format_text(*option.text()), listed(shapes)));
    }
    return shapes[option.choice(shapes)];
  }

  void read_geometry() {
    const std::string kind = shape();
    const auto copy = [&](const char* ours, const char* theirs, double usual) {
      put_real({"geometry", ours}, key("Geometry", theirs, usual));
    };
    put({"geometry", "shape"}, kind, key("Geometry", "geo_option", ""));
    put({"geometry", "shear"}, shear_of_deck(), key("Geometry", "shat", 0.8));
    if (kind == "slab") return put_real({"geometry", "q"}, key("Domain", "z0", 1.0));
    copy("q", "qinp", 1.4);
    copy("major_radius", "Rmaj", 1);
    if (kind == "s-alpha") {
      const Setting aspect = key("Geometry", "eps", 0.167);
      put({"geometry", "minor_radius"}, aspect.real() * key("Geometry", "Rmaj", 1.0).real(),
          aspect);
      if (const Setting shift = key("Geometry", "shift", 0.0); shift.real() < 0)
        shift.refuse("GX then derives alpha from beta. Give alpha itself here");
      return copy("alpha", "shift", 0);
    }
    // GX's own reader of Miller surfaces has no defaults.
    for (const auto& [ours, theirs] : {std::pair{"minor_radius", "rhoc"},
                                       {"field_radius", "R_geo"},
                                       {"shift", "shift"},
                                       {"elongation", "akappa"},
                                       {"elongation_slope", "akappri"},
                                       {"triangularity", "tri"},
                                       {"triangularity_slope", "tripri"},
                                       {"beta_slope", "betaprim"}})
      put_real({"geometry", ours}, root_.required("Geometry").required(theirs));
  }

  void read_species() {
    const Setting table = root_.required("species");
    const int kinetic = key("Dimensions", "nspecies", 1).small_integer(1, limits::species);
    const auto item = [&](const char* name, int index) {
      const std::vector<Setting> items = table.required(name).items(limits::species);
      if (std::ssize(items) < kinetic)
        table.required(name).expected(fmt::format("{} items, as nspecies says", kinetic));
      return items[index];
    };
    std::map<std::string, int> counts;
    for (int index = 0; index < kinetic; ++index) {
      const bool is_electron = item("z", index).real() < 0;
      std::string name = is_electron ? "electrons" : "ions";
      if (const int count = ++counts[name]; count > 1) name += fmt::format("_{}", count);
      for (const auto& [ours, theirs] : {std::pair{"charge", "z"},
                                         {"mass", "mass"},
                                         {"density", "dens"},
                                         {"temperature", "temp"},
                                         {"density_gradient", "fprim"},
                                         {"temperature_gradient", "tprim"}})
        put_real({"species", name, ours}, item(theirs, index));
      if (table.has("uprim") && item("uprim", index).real() != 0)
        item("uprim", index).refuse("Vlasta lacks a sheared parallel flow; set it to 0");
      if (!table.has("vnewk")) continue;
      const Setting collisions = item("vnewk", index);
      put_real({"species", name, "collisions"}, collisions);
      if (collisions.real() == 0) continue;
      if (const Setting drag = key("Physics", "ei_colls", true); is_electron && drag.boolean())
        drag.refuse(
            "Vlasta lacks the drag of electrons on ions, which GX has by default. Set it to false "
            "to run with collisions within each species alone");
      if (const Setting keeps = key("Physics", "coll_conservation", true); !keeps.boolean())
        keeps.refuse("Vlasta's collisions always keep the momentum and the energy; set it to true");
    }
  }

  void read_plasma() {
    // Under this, the compression of the field changes no rate by as much as 1%.
    constexpr double negligible_beta = 1e-4;
    const Setting nonlinear = key("Physics", "nonlinear_mode", false);
    put({"plasma", "nonlinear"}, nonlinear.boolean(), nonlinear);
    const Setting beta = key("Physics", "beta", 0.0);
    if (const Setting compression = key("Physics", "fbpar", 1.0);
        beta.real() > negligible_beta && compression.real() != 0)
      compression.refuse(
          "Vlasta lacks the parallel perturbation of B, which GX has by default at a finite beta. "
          "Set it to 0 to run with A alone");
    const Setting bending = key("Physics", "fapar", 1.0);
    if (bending.real() != 0 && bending.real() != 1) bending.expected("0 or 1");
    put({"plasma", "beta"}, beta.real() * bending.real(), beta);

    const Setting is_added = key("Boltzmann", "add_Boltzmann_species", false);
    if (!is_added.boolean()) return put({"plasma", "adiabatic"}, "none", is_added);
    const Setting kind = key("Boltzmann", "Boltzmann_type", "electrons");
    put({"plasma", "adiabatic"},
        kind.choice({"electrons", "electron", "ions", "ion"}) < 2 ? "electrons" : "ions", kind);
    const Setting tau = key("Boltzmann", "tau_fac", -1.0);
    put_real({"plasma", "tau"}, tau.real() > 0 ? tau : key("Boltzmann", "TiTe", 1.0));
  }

  void read_dissipation() {
    const auto scaled = [&](const char* ours, const Setting& is_on, const Setting& strength) {
      put({"dissipation", ours}, is_on.boolean() ? strength.real() : 0, strength);
    };
    scaled("hyperviscosity", key("Dissipation", "hyper", false),
           key("Dissipation", "D_hyper", 0.1));
    put_count({"dissipation", "hyperviscosity_power"}, key("Dissipation", "p_hyper", 2));
    scaled("velocity",
           key("Dissipation", "hypercollisions",
               key("Dissipation", "hypercollisions_kz", false).boolean()),
           key("Dissipation", "nu_hyper_m", 1.0));
    if (has("Dissipation", "p_hyper_m"))
      put_count({"dissipation", "velocity_power"}, key("Dissipation", "p_hyper_m", 1));
  }

  void read_run() {
    const Setting time = root_.required("Time");
    if (!time.has("t_max"))
      time.optional("t_max").refuse(
          "Vlasta chooses its own steps, and so needs the time at which to end; add it");
    const Setting end = time.required("t_max");
    // A row for each unit of time, and at least a hundred.
    const double rows = std::clamp(std::ceil(end.positive_real()), 100.0, 1e6);
    put({"time", "dt"}, end.real() / rows, end);
    put({"time", "steps"}, static_cast<std::int64_t>(rows), end);
    put_real({"initial", "amplitude"}, key("Initialization", "init_amp", 1e-5));
    const Setting seed = key("Initialization", "random_seed", 22);
    put({"initial", "seed"}, seed.integer(0, std::numeric_limits<std::int64_t>::max()), seed);
    config_.find_or_add("scheme", {}).find_or_add("precision", "float32");
    config_.find_or_add("diagnostics", {}).find_or_add("conventions", "gx");
  }

  Value deck_;
  Constants no_constants_;
  Setting root_;
  Value config_;
};

}  // namespace

Value parse_gx_deck(std::string_view text, const std::string& file) {
  return DeckReader(text, file).read();
}

}  // namespace vlasta::inline models::flux_tube
