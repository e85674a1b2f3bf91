#include "solver/models/vlasov_poisson/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <regex>
#include <vector>

#include "solver/base/input_error.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/setting.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

constexpr std::array<std::string_view, 4> axis_names{"x", "y", "vx", "vy"};

/// A deck's labels mean nothing: its numbers follow the colons, in this order.
enum Field : std::size_t {
  first_points = 0,
  first_bounds = 4,
  test_case = 12,
  time_step,
  step_count,
  diagnostic_period,
  writes_slices,
  field_count
};

template <class Number>
bool parse_number(std::string_view word, Value::Data& data) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc{} || end != word.end()) return false;
  data = number;
  return true;
}

constexpr std::string_view blanks = " \t\r\n";

std::string_view after_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

/// Whether the text after a number and a blank reads as more of that number, and not as a remark.
bool goes_on(std::string_view rest) {
  static const std::regex continuation(
      R"(([.,']?[0-9][0-9.,]*([ed][-+]?[0-9]+)?|[ed]\s*[-+]?\s*[0-9]+|pi|π)(?![a-z0-9]))"
      R"(|(\*\*|[-+*/^x.,]|×|·|−)\s*[-+(]?\s*([.]?[0-9]|pi\b|π|sqrt))",
      std::regex::icase);
  constexpr std::size_t most_bytes = 40;
  rest = rest.substr(0, most_bytes);
  return std::regex_search(rest.begin(), rest.end(), continuation,
                           std::regex_constants::match_continuous);
}

std::vector<Value> read_fields(std::string_view text, const std::string& file) {
  std::vector<Value> fields;
  for (auto colon = text.find(':'); colon != text.npos; colon = text.find(':', colon + 1)) {
    Value& field = fields.emplace_back();
    field.place = fmt::format("{}:{}", file, 1 + std::ranges::count(text.substr(0, colon), '\n'));
    std::string_view line = after_blanks(text.substr(colon + 1));
    line = line.substr(0, line.find_first_of("\r\n"));
    const std::string_view word = line.substr(0, line.find_first_of(blanks));
    if (!parse_number<std::int64_t>(word, field.data) && !parse_number<double>(word, field.data)) {
      throw InputError(fmt::format(
          "{}: expected a number such as 0.125 after the colon, but found {:.40}. In a vlp4d deck, "
          "every colon is followed by a number",
          field.place, format_text(word)));
    }
    if (goes_on(after_blanks(line.substr(word.size())))) {
      throw InputError(fmt::format(
          "{}: only {} would be read of {:.40}. Write one number with no blank or arithmetic in "
          "it, such as 1.25e-1, and begin a remark after it with #",
          field.place, word, format_text(line)));
    }
    if (fields.size() > field_count) break;
  }
  if (fields.size() == field_count) return fields;
  throw InputError(fmt::format(
      "{}: too {} values. A vlp4d deck has 17, each after a colon: the points in x, y, vx and vy; "
      "the min and max of each; the case; the time step; the steps; and two diagnostics settings",
      fields.size() > field_count ? fields.back().place : file,
      fields.size() > field_count ? "many" : "few"));
}

void add_electrons(Value& root, const Setting& test_case_number) {
  const std::int64_t number = test_case_number.integer(0, limits::steps);
  if (number != 10 && number != 20) {
    test_case_number.expected("10 (Landau damping) or 20 (two streams)");
  }
  Value& electrons = root.find_or_add("species", {}).find_or_add("electrons", {});
  electrons.find_or_add("charge", -1.0);
  electrons.find_or_add("mass", 1.0);
  electrons.find_or_add("density",
                        number == 10 ? "1 + 0.05*cos(x/2)*cos(y/2)" : "1 + 0.05*cos(x/2)");
  const std::string maxwellian = "exp(-(vx^2 + vy^2)/2)/(2*pi)";
  electrons.find_or_add("velocity", number == 10 ? maxwellian : maxwellian + " * (1 + 5*vx^2)/6");
}

}  // namespace

Value parse_deck(std::string_view text, const std::string& file) {
  std::vector<Value> fields = read_fields(text, file);
  const auto put = [&](Value& table, std::string_view key, std::size_t field) {
    table.find_or_add(key, fields[field].data).place = fields[field].place;
  };
  const Constants none;

  Value root;
  root.place = file;
  root.find_or_add("model", "vlasov-poisson");
  for (std::size_t index = 0; index < axis_names.size(); ++index) {
    Value& axis = root.find_or_add("grid", {}).find_or_add(axis_names[index], {});
    put(axis, "points", first_points + index);
    put(axis, "min", first_bounds + 2 * index);
    put(axis, "max", first_bounds + 2 * index + 1);
    axis.find_or_add("boundary", "periodic");
  }
  add_electrons(root, Setting(fields[test_case], none, "test case"));

  Value& time = root.find_or_add("time", {});
  put(time, "dt", time_step);
  put(time, "steps", step_count);

  Value& scheme = root.find_or_add("scheme", {});
  scheme.find_or_add("interpolation", "hermite5");
  scheme.find_or_add("splitting", "strang-xvx");

  // vlp4d does not use the diagnostic period: it writes at every step.
  Value& output = root.find_or_add("output", {});
  output.find_or_add("vlp4d_energy", true);
  output.find_or_add("slices_every",
                     Setting(fields[writes_slices], none, "slice switch").integer(0, 1));
  return root;
}

}  // namespace vlasta::inline models::vlasov_poisson
