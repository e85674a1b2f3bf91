#include <fmt/format.h>

#include "solver/models/flux_tube/gx_keys.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// A key that must have its neutral value.
struct Lacking {
  const char* key;
  const char* physics;
  std::variant<bool, double, const char*> neutral = false;
};

struct GxTable {
  const char* name;
  /// Those that are read, and those that only steer GX's own numerics, start or output. Empty
  /// where no other key could change the physics.
  Names keys;
  std::vector<Lacking> lacking = {};
};

const std::vector<GxTable> gx_tables{
    {"Dimensions",
     {"ntheta", "nperiod", "nx", "ny", "nkx", "nky", "nhermite", "nlaguerre", "nspecies"}},
    {"Domain",
     {"x0", "y0", "z0", "jtwist", "boundary"},
     {{"nonTwist", "the non-twisting flux tube"},
      {"long_wavelength_GK", "the long-wavelength limit"},
      {"zero_shat_threshold", "another threshold of zero shear", 1e-5}}},
    {"Physics",
     {"beta", "nonlinear_mode", "fapar", "fbpar", "ei_colls", "coll_conservation",
      "ExBshear_phase"},
     {{"g_exb", "a sheared E x B flow", 0.0},
      {"ExBshear", "a sheared E x B flow"},
      {"fphi", "a scaled phi", 1.0}}},
    {"Time",
     {"t_max", "dt", "dt_max", "dt_min", "fixed_dt", "nstep", "nstep_restart", "scheme", "cfl",
      "stages", "t_add", "nwrite", "navg"}},
    {"Initialization",
     {"init_field", "init_amp", "kpar_init", "ikpar_init", "random_init", "random_seed",
      "gaussian_init", "gaussian_width", "gaussian_envelope_constant_coefficient",
      "gaussian_envelope_sine_coefficient", "init_electrons_only", "densfac", "uparfac", "tparfac",
      "tprpfac", "qparfac", "qprpfac"}},
    {"Geometry",
     {"geo_option", "rhoc", "Rmaj", "R_geo", "qinp", "shat", "zero_shat", "eps", "shift", "akappa",
      "akappri", "tri", "tripri", "betaprim", "geo_file", "geofile"},
     {{"slab", "this way to choose a slab; geo_option does that"},
      {"const_curv", "a constant curvature"},
      {"drhodpsi", "a scaled flux label", 1.0},
      {"kxfac", "a scaled bracket", 1.0}}},
    {"species", {"z", "mass", "dens", "temp", "tprim", "fprim", "uprim", "vnewk", "type"}},
    {"Boltzmann", {"add_Boltzmann_species", "Boltzmann_type", "tau_fac", "TiTe", "Z_ion"}},
    {"Dissipation",
     {"hyper", "D_hyper", "p_hyper", "hypercollisions", "hypercollisions_kz", "nu_hyper_m",
      "p_hyper_m", "hyperz", "nu_hyper_z", "p_hyper_z", "nu_hyper_l", "p_hyper_l", "nu_hyper_lm",
      "p_hyper_lm", "smith_par_q", "smith_perp_q", "D_HB", "p_HB", "w_osc"},
     {{"closure_model", "gyrofluid closures", "none"},
      {"HB_hyper", "this hyperviscosity"},
      {"hypercollisions_const", "these hypercollisions"}}},
    {"Expert",
     {"i_share", "dealias_kz", "use_NCCL", "use_fft_callbacks", "damp_ends_widthfrac",
      "damp_ends_amp", "ikx_single", "iky_single"},
     {{"local_limit", "the local limit"},
      {"init_single", "this start; a config has initial.perturbation"},
      {"eqfix", "a fixed wave"},
      {"secondary", "a fixed wave"},
      {"source", "sources", "default"},
      {"phi_ext", "an external potential", 0.0},
      {"hegna", "Hegna's model"}}},
    {"Diagnostics", {}},
    {"Restart",
     {},
     {{"restart", "a reader of GX's restart files; --resume continues its own runs"}}},
    {"Forcing", {}, {{"forcing_init", "forcing"}, {"no_fields", "runs without fields"}}},
    {"Resize", {}, {{"domain_change", "resizing"}}},
    {"KREHM", {}, {{"krehm", "that model"}}},
    {"KS", {}, {{"ks", "that model"}}},
    {"Vlasov_Poisson", {}, {{"vp", "a reader of that model's keys"}}},
    {"Collisional_slab_ETG", {}, {{"cetg", "that model"}}},
    {"Reservoir", {}, {{"Use_reservoir", "reservoir computing"}}}};

void check_neutral(const Setting& setting, const Lacking& lacking) {
  std::visit(
      [&]<class Neutral>(Neutral neutral) {
        bool is_neutral = false;
        if constexpr (std::is_same_v<Neutral, bool>) {
          is_neutral = setting.boolean() == neutral;
        } else if constexpr (std::is_same_v<Neutral, double>) {
          is_neutral = setting.real() == neutral;
        } else {
          is_neutral = setting.text() == neutral;
        }
        if (!is_neutral)
          setting.refuse(fmt::format("Vlasta lacks {}. Remove this key, or set it to {}",
                                     lacking.physics, neutral));
      },
      lacking.neutral);
}

}  // namespace

void check_gx_keys(const Setting& deck) {
  Names names{"debug"};
  for (const GxTable& table : gx_tables) names.emplace_back(table.name);
  deck.allow(names);
  for (const GxTable& table : gx_tables) {
    const Setting given = deck.optional(table.name);
    Names keys = table.keys;
    for (const Lacking& lacking : table.lacking) {
      keys.emplace_back(lacking.key);
      if (given.has(lacking.key)) check_neutral(given.required(lacking.key), lacking);
    }
    if (!table.keys.empty()) given.allow(keys);
  }
}

}  // namespace vlasta::inline models::flux_tube
