#include "solver/config/formula.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

#include "solver/base/input_error.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline config {
namespace {

using Operands = Operation::Operands;

/// The mend for a formula that cannot be used.
using Refusal = std::invalid_argument;

/// A value from -1 to 1 that looks random, by SplitMix's mixing. Nodes that differ in their last
/// bits give the same.
double noise_of(double argument, double later) {
  if (std::isnan(argument + later)) return NAN;
  const auto mixed = [](std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  };
  const std::uint64_t rounded = (std::bit_cast<std::uint64_t>(argument + 0.0) + 0x5a5) >> 12;
  const std::uint64_t bits =
      mixed(mixed(rounded + 0x9e3779b97f4a7c15) + std::bit_cast<std::uint64_t>(later));
  return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

// muParser's own functions vary with its version, and some lose digits. Its _pi has only 13.
void define_vocabulary(mu::Parser& parser) {
  parser.ClearConst();
  parser.ClearFun();
  const std::initializer_list<std::pair<const char*, mu::fun_type1>> unary{
      {"sin", std::sin},     {"cos", std::cos},     {"tan", std::tan},     {"asin", std::asin},
      {"acos", std::acos},   {"atan", std::atan},   {"sinh", std::sinh},   {"cosh", std::cosh},
      {"tanh", std::tanh},   {"asinh", std::asinh}, {"acosh", std::acosh}, {"atanh", std::atanh},
      {"exp", std::exp},     {"log", std::log},     {"ln", std::log},      {"log2", std::log2},
      {"log10", std::log10}, {"sqrt", std::sqrt},   {"abs", std::fabs},    {"floor", std::floor},
      {"ceil", std::ceil},   {"erf", std::erf},     {"erfc", std::erfc}};
  for (const auto& [name, function] : unary) parser.DefineFun(name, function);
  parser.DefineFun("atan2", mu::fun_type2{std::atan2});
  // The only one with any number of arguments, which `translate` folds.
  parser.DefineFun(
      "noise", +[](const double*, int) { return 0.0; });
  // These pass a NaN on, so that it is reported.
  parser.DefineFun(
      "sign", +[](double a) { return a > 0   ? 1
                                     : a < 0 ? -1
                                             : a; });
  parser.DefineFun(
      "min", +[](double a, double b) { return a < b || std::isnan(a) ? a : b; });
  parser.DefineFun(
      "max", +[](double a, double b) { return a > b || std::isnan(a) ? a : b; });
}

void check_characters(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isprint(c) != 0 || std::isspace(c) != 0;
  };
  if (!std::ranges::all_of(text, is_plain)) {
    throw Refusal("use only ASCII characters, such as pi, - and ^2");
  }
  if (text.find("**") != std::string::npos) throw Refusal("write a power with ^, not **");
  for (auto at = text.find('='); at != std::string::npos; at = text.find('=', at + 1)) {
    const bool compares =
        text[at + 1] == '=' || (at > 0 && std::string_view("<>!=").find(text[at - 1]) != text.npos);
    if (!compares) throw Refusal("write a comparison with ==; give values under [constants]");
  }
}

template <class Function>
Operation::Kernel binary(Function function) {
  return [function](const Operands& in, double* out, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) out[i] = function(in[0][i], in[1][i]);
  };
}

Operation::Kernel operator_kernel(mu::ECmdCode code) {
  switch (code) {
    case mu::cmADD:
      return binary(std::plus{});
    case mu::cmSUB:
      return binary(std::minus{});
    case mu::cmMUL:
      return binary(std::multiplies{});
    case mu::cmDIV:
      return binary(std::divides{});
    case mu::cmPOW:
      return binary([](double a, double b) { return b == 2 ? a * a : std::pow(a, b); });
    case mu::cmLT:
      return binary(std::less{});
    case mu::cmLE:
      return binary(std::less_equal{});
    case mu::cmGT:
      return binary(std::greater{});
    case mu::cmGE:
      return binary(std::greater_equal{});
    case mu::cmEQ:
      return binary(std::equal_to{});
    case mu::cmNEQ:
      return binary(std::not_equal_to{});
    case mu::cmLAND:
      return binary(std::logical_and{});
    case mu::cmLOR:
      return binary(std::logical_or{});
    default:
      throw Refusal("use only numbers, names, functions and operators");
  }
}

Operation::Kernel function_kernel(const mu::generic_callable_type& function, int arguments) {
  if (arguments == 2)
    return binary([function](double a, double b) { return function.call_fun<2>(a, b); });
  return [function](const Operands& in, double* out, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) out[i] = function.call_fun<1>(in[0][i]);
  };
}

Operation::Kernel number_kernel(double number) {
  return [number](const Operands&, double* out, std::size_t count) {
    std::fill_n(out, count, number);
  };
}

void choose(const Operands& in, double* out, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) out[i] = in[0][i] != 0 ? in[1][i] : in[2][i];
}

bool is_inequality(mu::ECmdCode code) {
  return code == mu::cmLT || code == mu::cmLE || code == mu::cmGT || code == mu::cmGE;
}

/// From muParser's reverse Polish code, which it can run only one point at a time.
Formula translate(const mu::Parser& parser) {
  std::map<const double*, std::string> inputs;
  for (const auto& [name, address] : parser.GetVar()) inputs[address] = name;

  Formula formula;
  std::vector<mu::ECmdCode> codes;
  std::vector<std::size_t> stack;
  const auto push = [&](mu::ECmdCode code, std::string input, Operation::Kernel kernel, int arity) {
    std::vector<std::size_t> operands(stack.end() - arity, stack.end());
    if (is_inequality(code) && is_inequality(codes[operands[0]])) {
      throw Refusal("write a < b < c as a < b && b < c");
    }
    stack.resize(stack.size() - arity);
    stack.push_back(formula.size());
    codes.push_back(code);
    formula.push_back({std::move(input), std::move(kernel), std::move(operands), {}});
  };
  for (const mu::SToken* token = parser.GetByteCode().GetBase(); token->Cmd != mu::cmEND; ++token) {
    const mu::ECmdCode code = token->Cmd;
    if (code == mu::cmVAR) {
      push(code, inputs.at(token->Val.ptr), nullptr, 0);
    } else if (code == mu::cmVAL) {
      push(code, "", number_kernel(token->Val.data2), 0);
    } else if (code == mu::cmFUNC && token->Fun.argc < 0) {
      push(mu::cmVAL, "", number_kernel(0), 0);
      for (int argument = 0; argument < -token->Fun.argc; ++argument) {
        push(code, "", binary(noise_of), 2);
        formula.back().symbol = "noise";
      }
    } else if (code == mu::cmFUNC) {
      push(code, "", function_kernel(token->Fun.cb, token->Fun.argc), token->Fun.argc);
      formula.back().symbol = fmt::format("{}", reinterpret_cast<void*>(token->Fun.cb._pRawFun));
    } else if (code == mu::cmENDIF) {
      push(code, "", choose, 3);
      formula.back().symbol = "?";
    } else if (code != mu::cmIF && code != mu::cmELSE) {
      push(code, "", operator_kernel(code), 2);
      formula.back().symbol = parser.GetOprtDef()[code];
    }
  }
  if (stack.size() != 1) throw Refusal("write decimals with a point, as 1.5, and no other commas");
  return formula;
}

Formula parse(const std::string& text) {
  check_characters(text);
  std::deque<double> inputs;
  mu::Parser parser;
  define_vocabulary(parser);
  parser.EnableOptimizer(false);  // It regroups sums and products, which changes their rounding.
  parser.SetVarFactory(
      [](const char*, void* store) {
        return &static_cast<std::deque<double>*>(store)->emplace_back();
      },
      &inputs);
  try {
    parser.SetExpr(text);
    parser.Eval();  // The first evaluation is what parses.
    return translate(parser);
  } catch (const mu::ParserError& error) {
    std::string reason = error.GetMsg();
    if (reason.ends_with('.')) reason.pop_back();
    throw Refusal(
        fmt::format("{}. Match the brackets and write each product with *. The functions are {}",
                    reason, listed(function_names())));
  }
}

}  // namespace

Formula compile_formula(const std::string& text, const std::string& origin) {
  if (text.size() > limits::expression_bytes) {
    throw InputError(fmt::format("{}: the expression is longer than {} characters; shorten it",
                                 origin, limits::expression_bytes));
  }
  try {
    return parse(text);
  } catch (const Refusal& mend) {
    throw InputError(fmt::format("{}: cannot parse the expression {}: {}", origin,
                                 format_text(text), mend.what()));
  }
}

Names names_in(const std::string& text, const std::string& origin) {
  Names names;
  for (const Operation& step : compile_formula(text, origin)) {
    if (!step.kernel) names.push_back(step.input);
  }
  return names;
}

Names function_names() {
  mu::Parser parser;
  define_vocabulary(parser);
  Names names;
  for (const auto& [name, function] : parser.GetFunDef()) names.push_back(name);
  return names;
}

}  // namespace vlasta::inline config
