#include "api/dashboard/action_outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "model/attributes.hpp"
#include "model/time/timed_options.hpp"

namespace lamplighter::api {
namespace {

using config::Field;
using config::kNone;
using expr::Value;
namespace action = config::action;

/// On, off, and levels such as `brightness`. Any other value may be a code.
bool is_harmless(const Field& setting) {
  const auto is_level = [](const expr::Member& each) {
    return each.value.is_bool() || std::ranges::count(config::kSettableAttributes, each.key.as_text()) > 0;
  };
  return setting.is_constant() && (setting.value.is_bool() || (setting.value.is_object() &&
                                                               std::ranges::all_of(setting.value.members(), is_level)));
}

class Outliner {
 public:
  Outliner(const config::House& house, const config::Rule& rule, bool is_admin)
      : house_{house}, rule_{rule}, is_admin_{is_admin} {}

  using Parts = std::vector<std::pair<std::string, config::BlockId>>;

  [[nodiscard]] Value outline(const Parts& parts) const {
    expr::Items list;
    for (const auto& [label, block] : parts) {
      if (block == kNone) continue;
      expr::Items actions;
      for (const config::Action& each : house_.blocks[block].actions) {
        Line line = std::visit([this](const auto& what) { return this->line_of(what); }, each.what);
        line.parts.emplace_back("if that fails", each.otherwise);
        actions.push_back(Value::object({{"verb", line.verb}, {"text", line.text}, {"parts", outline(line.parts)}}));
      }
      list.push_back(Value::object({{"label", label}, {"actions", Value::array(std::move(actions))}}));
    }
    return Value::array(std::move(list));
  }

 private:
  struct Line {
    std::string_view verb;
    std::string text = {};
    Parts parts = {};
  };

  template <class Range, class Describe>
  static std::string joined(const Range& range, std::string_view between, Describe describe) {
    std::vector<std::string> words;
    words.reserve(range.size());
    for (const auto& each : range) words.push_back(describe(each));
    return fmt::format("{}", fmt::join(words, between));
  }

  [[nodiscard]] std::string source(config::ProgramId program) const {
    return std::string{expr::trim(house_.programs[program].source)};
  }

  [[nodiscard]] std::string words(const Value& value) const {
    if (value.is_entity()) return house_.entities[value.as_entity()].name;
    if (value.is_array()) return joined(value.items(), ", ", [&](const Value& item) { return words(item); });
    if (value.is_object())
      return joined(value.members(), ", ",
                    [&](const expr::Member& each) { return words(each.key) + ": " + words(each.value); });
    return value.is_bool() ? (value.as_bool() ? "on" : "off") : expr::to_text(value);
  }

  [[nodiscard]] std::string words(const Field& field) const {
    const auto of_part = [&](const Field& part) { return words(part); };
    switch (field.kind) {
      case Field::Kind::constant: return words(field.value);
      case Field::Kind::expression: return "${{ " + source(field.program) + " }}";
      case Field::Kind::text:
      case Field::Kind::escaped: return joined(field.parts, "", of_part);
      case Field::Kind::list: return joined(field.parts, ", ", of_part);
      case Field::Kind::object: break;
    }
    return joined(field.value.items(), ", ",
                  [&](const Value& key) { return words(key) + ": " + words(member_of(field, key.as_text())); });
  }

  [[nodiscard]] std::string length(const Field& field) const {
    return field.is_constant() && field.value.is_number()
               ? expr::format_duration(expr::to_integer(field.value.as_number()))
               : words(field);
  }

  [[nodiscard]] std::string words(const config::Condition& test) const {
    using Kind = config::Condition::Kind;
    const auto parts = [&](std::string_view between) {
      const std::string all = joined(test.parts, between, [&](const config::Condition& part) { return words(part); });
      return test.parts.size() > 1 ? '(' + all + ')' : all;
    };
    switch (test.kind) {
      case Kind::expression: return source(test.index);
      case Kind::all:
      case Kind::assumed: return parts(" and ");
      case Kind::any: return parts(" or ");
      case Kind::one: return "exactly one of " + parts(", ");
      case Kind::negation: return "not (" + parts("") + ')';
      case Kind::rule: return house_.rules[test.index].name + " is set";
      case Kind::tracked: return words(rule_.tracked[test.index]);
      case Kind::window: return house_.sources.rest_of_map(test.place);
      case Kind::event: return config::as_written(*test.event, house_.sources);
      case Kind::timed: break;
    }
    const Field& duration = test.option->duration;
    return fmt::format("{}, {} {}", parts(", "), test.option->identity.key,
                       test.option->describe(duration.is_given() ? length(duration) : ""));
  }

  [[nodiscard]] Line line_of(const action::Write& write) const {
    const auto describe = [&](const action::Write::Part& part) {
      const auto& [variable, rule_variable, entities] = part.target;
      const std::string name = variable != kNone        ? house_.variables[variable].name
                               : rule_variable != kNone ? rule_.variables[rule_variable].name
                                                        : words(entities);
      const bool shows_value = is_admin_ || (variable == kNone && rule_variable == kNone && is_harmless(part.value));
      return write.mode == action::Write::Mode::set && shows_value ? name + " to " + words(part.value) : name;
    };
    return {std::array{"set", "turn_on", "turn_off", "toggle"}[static_cast<std::size_t>(write.mode)],
            joined(write.parts, "; ", describe)};
  }
  [[nodiscard]] Line line_of(const action::Fade& fade) const {
    const action::Fade::Course& course = *fade.course;
    return {"fade", fmt::format("{} to {} {} over {}", words(course.entities), course.attribute, words(course.to),
                                length(course.over))};
  }
  [[nodiscard]] Line line_of(const action::Snapshot& snapshot) const {
    return {snapshot.restores ? "restore" : "snapshot", words(snapshot.entities)};
  }
  [[nodiscard]] Line line_of(const action::Script& script) const {
    return {"script", is_admin_ ? source(script.program) : ""};
  }
  [[nodiscard]] Line line_of(const action::Let& let) const {
    return {"let", joined(let.locals, "; ", [&](const auto& each) {
              return rule_.locals[each.first] + (is_admin_ ? " = " + source(each.second) : "");
            })};
  }
  [[nodiscard]] Line line_of(const action::Choose& choose) const {
    Line line{choose.branches.size() == 1 ? "if" : "choose"};
    for (const auto& [test, block] : choose.branches) {
      if (choose.branches.size() == 1) line.text = words(test);
      line.parts.emplace_back(choose.branches.size() == 1 ? "then" : "if " + words(test), block);
    }
    line.parts.emplace_back("else", choose.otherwise);
    return line;
  }
  [[nodiscard]] Line line_of(const action::Repeat& repeat) const {
    const action::Repeat::Loop& loop = *repeat.loop;
    std::vector<std::string> clauses;
    if (loop.times.is_given()) clauses.push_back(words(loop.times) + " times");
    if (loop.items.is_given()) clauses.push_back("for each of " + words(loop.items));
    if (loop.every.is_given()) clauses.push_back("every " + length(loop.every));
    if (loop.condition) clauses.push_back("while " + words(*loop.condition));
    return {"repeat", fmt::format("{}", fmt::join(clauses, ", ")), {{"", repeat.body}}};
  }
  static Line line_of(const action::Parallel& parallel) {
    Line line{"parallel"};
    for (const config::BlockId branch : parallel.branches)
      line.parts.emplace_back(fmt::format("branch {}", line.parts.size() + 1), branch);
    return line;
  }
  [[nodiscard]] Line line_of(const action::Delay& delay) const { return {"delay", length(delay.duration)}; }
  [[nodiscard]] Line line_of(const action::Wait& wait) const {
    const action::Wait::Goal& goal = *wait.goal;
    const auto of_event = [&](const config::Event& event) { return config::as_written(event, house_.sources); };
    return {"wait",
            (goal.test ? "until " + words(*goal.test) : "for " + joined(goal.events, " or ", of_event)) +
                (goal.timeout.is_given() ? ", at most " + length(goal.timeout) : ""),
            {{"then", wait.then}, {"if the time runs out", wait.otherwise}}};
  }
  [[nodiscard]] Line line_of(const action::Run& run) const { return {"run", house_.routines[run.routine].name}; }
  [[nodiscard]] Line line_of(const action::Control& control) const {
    constexpr std::array kVerbs{"run", "run the reset of", "stop", "enable", "disable", "stop", "stop the reset of"};
    return {kVerbs.at(static_cast<std::size_t>(control.order)), control.rule != kNone ? house_.rules[control.rule].name
                                                                : control.routine != kNone
                                                                    ? house_.routines[control.routine].name
                                                                    : ""};
  }
  [[nodiscard]] Line line_of(const action::Send& send) const {
    const std::string_view verb = config::name_of(send.kind);
    const std::string_view main = send.kind == action::Send::Kind::call ? "service" : "message";
    const Field shown = member_of(send.fields, main);
    if (!is_admin_) return {verb, shown.is_given() && send.kind != action::Send::Kind::log ? words(shown) : ""};
    const std::string all = words(send.fields);
    return {verb, all.starts_with(fmt::format("{}: ", main)) ? all.substr(main.size() + 2) : all};
  }

  const config::House& house_;
  const config::Rule& rule_;
  bool is_admin_;
};

}  // namespace

Value outline_of_actions(const config::House& house, config::RuleId id, bool is_admin) {
  const config::Rule& rule = house.rules[id];
  return Outliner{house, rule, is_admin}.outline(
      {{"then", rule.then}, {"reset", rule.reset}, {"finally", rule.finally}});
}

}  // namespace lamplighter::api
