#include "engine/inspect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/time/time_text.hpp"

namespace lamplighter::engine {
namespace {

using config::Condition;

constexpr std::size_t kMostDependencies = 256;

/// An evaluation that notes what it reads, and leaves the random generator alone.
class Inspection final : public Evaluation {
 public:
  using Evaluation::Evaluation;

  Value read(std::uint32_t slot) override {
    const auto [kind, index] = config::Slot::unpack(slot);
    Value value = Evaluation::read(slot);
    is_private |= kind == config::Slot::Kind::variable && in.house.variables[index].is_private;
    return kind == config::Slot::Kind::variable ? note({kNone, index, {}, std::move(value)}) : value;
  }
  Value state_of(EntityId entity) override { return note({entity, kNone, {}, Evaluation::state_of(entity)}); }
  Value member_of(EntityId entity, std::string_view name) override {
    if (name == "state") return state_of(entity);
    return note({entity, kNone, std::string{name}, Evaluation::member_of(entity, name)});
  }
  Value answer(expr::Query query, std::span<const Value> arguments) override {
    is_open_ended = true;
    const RuleId rule = arguments.empty() || !arguments[0].is_string()
                            ? kNone
                            : config::id_in(in.house.rule_ids, arguments[0].as_text());
    is_private |= rule != kNone && in.house.rules[rule].is_private;
    return Evaluation::answer(query, arguments);
  }
  expr::Random& random() override { return random_; }

  std::vector<Dependency> seen;
  /// What it depends on is not all in `seen`.
  bool is_open_ended = false;
  bool is_private = false;

 private:
  Value note(const Dependency& read) {
    const auto is_same = [&](const Dependency& other) {
      return other.entity == read.entity && other.variable == read.variable && other.member == read.member;
    };
    is_open_ended |= seen.size() == kMostDependencies;
    if (seen.size() < kMostDependencies && std::ranges::none_of(seen, is_same)) seen.push_back(read);
    return read.value;
  }

  expr::Random random_ = in.counters.saved().random;
};

bool has_deadline(const ConditionStatus& status, Millis deadline) {
  return std::ranges::any_of(status.parts, [&](const ConditionStatus& part) {
    return part.deadline == deadline || has_deadline(part, deadline);
  });
}

class Inspector {
 public:
  Inspector(const Evaluator& in, InstanceId id) : in_{in}, id_{id} {}

  ConditionStatus condition(const Condition& given) {
    if (given.kind == Condition::Kind::tracked) return condition(in_.instances.rule_of(id_).tracked[given.index]);
    ConditionStatus status{.kind = key_of(given), .place = given.place};
    for (const Condition& part : given.parts) status.parts.push_back(condition(part));
    Inspection inspection{in_, id_};
    try_out(inspection, status, [&](Conditions& conditions) {
      status.verdict = conditions.evaluate(given);
      status.text = text_of(given, inspection);
    });
    if (given.kind == Condition::Kind::expression) {
      status.text = in_.house.programs[given.index].source;
      name_values(inspection, status);
    }
    status.is_private |= given.kind == Condition::Kind::rule && in_.house.rules[given.index].is_private;
    status.is_private |= std::ranges::any_of(status.parts, &ConditionStatus::is_private);
    if (has_deadline(status, status.deadline)) status.deadline = 0;
    return status;
  }

  ConditionStatus event(const config::Event& given) {
    ConditionStatus status{.kind = "event", .text = as_written(given, in_.house.sources), .place = given.place};
    Inspection inspection{in_, id_};
    try_out(inspection, status, [&](Conditions& conditions) { conditions.matches(given, {}, false); });
    return status;
  }

 private:
  static std::string_view key_of(const Condition& given) {
    // By Condition::Kind.
    constexpr std::array kKeys{"expression", "all", "any", "one", "not", "rule", "", "unknown", "between", "event"};
    static_assert(kKeys.size() == static_cast<std::size_t>(Condition::Kind::timed));
    return given.option ? given.option->identity.key : kKeys[static_cast<std::size_t>(given.kind)];
  }

  /// Evaluates on a copy of the memories.
  template <class Ask>
  void try_out(Inspection& inspection, ConditionStatus& status, Ask ask) {
    Memories memories = in_.instances[id_].memories;
    Conditions conditions{inspection, memories, {}};
    in_.step.renew_budgets();
    try {
      ask(conditions);
    } catch (const expr::Error& error) {
      status.error = error.what();
    }
    status.is_private = inspection.is_private;
    if (inspection.wake != kNever) status.deadline = in_.clock.wall_at(inspection.wake);
  }

  std::string text_of(const Condition& given, Inspection& inspection) const {
    if (given.kind == Condition::Kind::rule) return in_.house.rules[given.index].name;
    if (given.kind == Condition::Kind::assumed) return given.index == 1 ? "true" : "false";
    if (given.event) return as_written(*given.event, in_.house.sources);
    if (given.timing) return in_.house.sources.rest_of_map(given.place);
    if (!given.option) return {};
    const config::Field& length = given.option->duration;
    return given.option->describe(length.is_given() ? expr::format_duration(inspection.duration(length)) : "");
  }

  void name_values(Inspection& inspection, ConditionStatus& status) const {
    for (const auto& [entity, variable, member, value] : std::vector{inspection.seen}) {
      if (variable != kNone && in_.house.variables[variable].is_entity_list()) continue;
      const std::string& name = entity != kNone ? in_.entities.name_of(entity) : in_.house.variables[variable].name;
      status.values.emplace_back(member.empty() ? name : fmt::format("{}.{}", name, member), inspection.settled(value));
    }
  }

  const Evaluator& in_;
  InstanceId id_;
};

}  // namespace

Engine::Evaluated evaluate(const Evaluator& in, const expr::Program& program, std::span<const Value> arguments,
                           std::string_view prefix) {
  Inspection inspection{in};
  inspection.prefix = prefix;
  Engine::Evaluated result{
      inspection.settled(in.machine.run(program, inspection, arguments, in.step.limits().instructions))};
  result.is_private = inspection.is_private;
  if (!inspection.is_open_ended) result.basis = std::move(inspection.seen);
  return result;
}

std::vector<std::pair<std::string, ConditionStatus>> inspect(const Evaluator& in, const KeepState& keep,
                                                             InstanceId id) {
  const config::Rule& rule = in.instances.rule_of(id);
  Inspector inspector{in, id};
  std::vector<std::pair<std::string, ConditionStatus>> parts;
  if (rule.when) parts.emplace_back("when", inspector.condition(*rule.when));
  for (const config::Event& event : rule.on) parts.emplace_back("on", inspector.event(event));
  if (rule.constraint) parts.emplace_back("if", inspector.condition(*rule.constraint));
  const bool is_manual = keep.manual_until > in.clock.now();
  for (const config::KeepLine& line : rule.lines) {
    ConditionStatus status{.kind = "all", .text = in.house.sources.rest_of_line(line.place), .place = line.place};
    status.verdict = expr::truth_from(!line.manual.is_given() || is_manual);
    if (line.manual.is_given() && is_manual) status.deadline = in.clock.wall_at(keep.manual_until);
    if (line.when) {
      const ConditionStatus& when = status.parts.emplace_back(inspector.condition(*line.when));
      status.verdict = when.verdict;
      status.is_private = when.is_private;
    }
    parts.emplace_back(fmt::format("line {}", parts.size() + 1), std::move(status));
  }
  return parts;
}

}  // namespace lamplighter::engine
