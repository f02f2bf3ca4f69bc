#include <fmt/core.h>

#include <iostream>

#include "cli/commands.hpp"
#include "expr/compiler.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/machine.hpp"
#include "expr/text/unicode.hpp"
#include "host/system/system.hpp"
#include "rehearse/simulation.hpp"

namespace lamplighter::cli {
namespace {

using expr::Value;

/// Evaluates expressions that have no house. Throws expr::Error.
class Calculator {
 public:
  Value evaluate(std::string_view source, const Value& variables) {
    std::vector<std::string> names;
    std::vector<Value> values;
    for (const auto& [name, value] : variables.members()) {
      names.push_back(expr::normalise_name(name.as_text()));
      values.push_back(value);
    }
    const expr::Compiled compiled = expr::compile(source, names);
    if (!compiled.errors.empty()) throw expr::Error{compiled.errors.front()};
    expr::LoneHost host{host::read_clocks().wall, zone_, seeds_.next()};
    return machine_.run(compiled.program, host, values);
  }

 private:
  expr::Zone zone_ = config::system_zone();
  expr::Random seeds_{host::fresh_seed()};
  expr::Machine machine_;
};

Value evaluate_in_house(const Installation& installation, const std::string& expression, const fs::path& path) {
  const config::Loaded loaded = config::load_house(path, installation.load_options());
  if (!loaded.house) throw std::runtime_error{loaded.report};
  rehearse::Simulation simulation{loaded.house, host::read_clocks().wall, {.seed = host::fresh_seed()}};
  simulation.start();
  return simulation.evaluate(expression);
}

}  // namespace

int eval(const Installation& installation, const std::string& expression, const fs::path& house) {
  try {
    const Value value =
        house.empty() ? Calculator{}.evaluate(expression, {}) : evaluate_in_house(installation, expression, house);
    // JSON would show NaN, an infinity and unknown all as null.
    fmt::print("{}\n", value.is_number() || value.is_unknown() ? expr::to_text(value) : expr::to_json(value));
    return kFine;
  } catch (const expr::Error& error) {
    config::Sources sources;
    throw std::runtime_error{
        render({{sources.add({"expression", expression}), error.offset}, error.what(), error.hint}, sources)};
  }
}

int eval_lines() {
  Calculator calculator;
  for (std::string line; std::getline(std::cin, line);) {
    if (expr::trim(line).empty()) continue;
    std::string answer;
    try {
      const Value given = expr::freeze(expr::parse_json(line));
      if (!given["expr"].is_string()) throw expr::Error{R"(a line is an object with the text "expr")"};
      if (!given["vars"].is_null() && !given["vars"].is_object()) throw expr::Error{R"("vars" must be an object)"};
      answer = expr::to_json(Value::object({{"value", calculator.evaluate(given["expr"].as_text(), given["vars"])}}));
    } catch (const expr::Error& error) {
      answer = expr::to_json(Value::object({{"error", error.what()}}), {}, SIZE_MAX);
    }
    std::cout << answer << '\n' << std::flush;
  }
  return kFine;
}

}  // namespace lamplighter::cli
