#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <fstream>
#include <numbers>
#include <utility>

#include "solver/config/limits.hpp"
#include "solver/config/toml.hpp"
#include "solver/io/files.hpp"
#include "solver/models/flux_tube/geometry.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

const Names line_columns{"theta", "B", "b.grad(theta)", "gxx", "gxy", "gyy", "Gx", "Gy", "Cy"};

Surface read_surface(const Setting& table, bool is_curved) {
  Surface surface{.q = table.required("q").real_within(1e-3, 1e6),
                  .shear = table.required("shear").real_within(-100, 100),
                  .major_radius = table.optional("major_radius", 1.0).real_within(1e-6, 1e6)};
  if (!is_curved) return surface;
  const Setting minor = table.required("minor_radius");
  surface.minor_radius = minor.real();
  if (surface.minor_radius < 0 || surface.minor_radius >= surface.major_radius) {
    minor.expected(fmt::format(
        "a radius from 0 to under major_radius = {}, or the surface crosses itself on the axis",
        surface.major_radius));
  }
  return surface;
}

Geometry read_miller(const Setting& table) {
  table.allow({"shape", "q", "shear", "major_radius", "minor_radius", "shift", "elongation",
               "elongation_slope", "triangularity", "triangularity_slope", "beta_slope",
               "field_radius"});
  Surface surface = read_surface(table, true);
  table.required("minor_radius").positive_real();
  surface.shift = table.optional("shift", 0.0).real();
  surface.elongation = table.optional("elongation", 1.0).real_within(0.01, 100);
  surface.elongation_slope = table.optional("elongation_slope", 0.0).real();
  const Setting triangularity = table.optional("triangularity", 0.0);
  surface.triangularity = triangularity.real();
  if (std::abs(surface.triangularity) >= std::sin(1.0))
    triangularity.expected("a size under sin(1) = 0.841, past which the surface folds over");
  surface.triangularity_slope = table.optional("triangularity_slope", 0.0).real();
  surface.beta_slope = table.optional("beta_slope", 0.0).real();
  const auto field_radius = table.unless_auto("field_radius");
  surface.field_radius = field_radius ? field_radius->real_within(1e-6, 1e6) : surface.major_radius;
  if (auto geometry = miller(surface)) return *geometry;
  table.refuse(
      "this surface crosses its neighbours, since the Jacobian of (R, z) is not positive all "
      "round. Lower the size of shift, elongation_slope or triangularity_slope");
}

/// The numbers of a line, up to any #. Blanks or commas part them.
std::vector<double> numbers_of(std::string line, const std::function<void(std::string)>& refuse) {
  line = line.substr(0, line.find('#'));
  std::ranges::replace(line, ',', ' ');
  std::istringstream words(line);
  std::vector<double> numbers;
  for (std::string word; words >> word;) {
    char* end = nullptr;
    numbers.push_back(std::strtod(word.c_str(), &end));
    if (end != word.c_str() + word.size() || !std::isfinite(numbers.back()))
      refuse(fmt::format("expected a number, but found {:.40}. Begin a heading with #",
                         format_text(word)));
  }
  return numbers;
}

Geometry parse_coefficients(const Setting& source, std::string text, double major_radius) {
  using std::numbers::pi;
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::vector<double> angles;
  std::vector<LinePoint> points;
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const auto refuse = [&](const std::string& problem) {
      source.refuse(fmt::format("line {}: {}", number, problem));
    };
    const std::vector<double> row = numbers_of(line, refuse);
    if (row.empty()) continue;
    if (row.size() != line_columns.size())
      refuse(fmt::format("expected {} numbers, for {}, but found {}", line_columns.size(),
                         listed(line_columns), row.size()));
    if (!angles.empty() && row[0] <= angles.back())
      refuse("theta must rise from each line to the next");
    const double twist = row[4] / row[3];
    angles.push_back(row[0]);
    const LinePoint& point =
        points.emplace_back(LinePoint{row[1], row[2], row[3], row[5] - row[4] * twist, twist,
                                      row[6], row[7] - row[6] * twist, row[8] - row[6] * twist});
    if (!(std::min({point.field, point.along, point.normal, point.binormal}) > 0))
      refuse("B, b.grad(theta), gxx and gxx gyy - gxy^2 must be positive");
  }
  if (angles.size() < 9 || std::abs(angles.front() + pi) > 1e-3 ||
      std::abs(angles.back() - pi) > 1e-3)
    source.refuse("expected at least 9 lines of numbers, with theta from -pi to pi, both included");
  for (const auto member : {&LinePoint::field, &LinePoint::along, &LinePoint::normal}) {
    if (std::abs(points.back().*member / points.front().*member - 1) > 1e-2)
      source.refuse("B, b.grad(theta) and gxx must be the same at -pi as at pi, as in a tokamak");
  }
  angles.front() = -pi;
  angles.back() = pi;
  return interpolated(std::move(angles), std::move(points), major_radius);
}

/// The numbers go into the resolved config, which then repeats the run wherever it lies.
Geometry read_coefficients(const Setting& table, const std::string& config_file) {
  table.allow({"shape", "file", "coefficients", "major_radius"});
  table.keep_one_of("file", "coefficients");
  const double major_radius = table.optional("major_radius", 1.0).real_within(1e-6, 1e6);
  const Setting source = table.required(table.has("coefficients") ? "coefficients" : "file");
  if (!source.text()) source.expected("text in quotes");
  if (source.name() == "coefficients")
    return parse_coefficients(source, *source.text(), major_radius);

  std::filesystem::path path = *source.text();
  if (!source.is_overridden()) path = std::filesystem::path(config_file).parent_path() / path;
  std::ifstream stream(path, std::ios::binary);
  constexpr std::size_t most_bytes = limits::file_bytes / 2;
  std::string text(most_bytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (!stream.is_open() || stream.bad())
    source.refuse(fmt::format("cannot read {}: {}", format_text(path.string()),
                              std::generic_category().message(errno)));
  text.resize(stream.gcount());
  if (text.size() > most_bytes)
    source.refuse(fmt::format("it has over {} bytes; keep fewer lines", most_bytes));
  Geometry geometry = parse_coefficients(source, text, major_radius);
  std::string numbers;
  std::istringstream lines(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  for (std::string line; std::getline(lines, line);) {
    if (const auto row = numbers_of(line, {}); !row.empty())
      numbers += fmt::format("{}\n", fmt::join(row, " "));
  }
  table.erase("file");
  table.optional("coefficients", numbers);
  return geometry;
}

}  // namespace

Geometry read_geometry(const Setting& table, const std::string& file) {
  const Names shapes{"s-alpha", "miller", "slab", "table"};
  const std::string& shape = shapes[table.required("shape").choice(shapes)];
  if (shape == "miller") return read_miller(table);
  if (shape == "table") return read_coefficients(table, file);
  if (shape == "slab") {
    table.allow({"shape", "q", "shear", "major_radius"});
    return sheared_slab(read_surface(table, false));
  }
  table.allow({"shape", "q", "shear", "major_radius", "minor_radius", "alpha"});
  Surface surface = read_surface(table, true);
  surface.alpha = table.optional("alpha", 0.0).real_within(-100, 100);
  return s_alpha(surface);
}

}  // namespace vlasta::inline models::flux_tube
