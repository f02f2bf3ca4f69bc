#include "verify/analysis/survey.hpp"

#include "verify/analysis/actions.hpp"

namespace lamplighter::verify {
namespace {

using config::Slot;
using VariableKind = config::Variable::Kind;

class Surveyor {
 public:
  Surveyor(const House& house, const Ranges& ranges, std::function<void()> pause)
      : ledger{house, ranges, std::move(pause)}, house_{house} {
    for (VariableId id = 0; id < house.variables.size(); ++id) ranked_.emplace(house.variables[id].rank, id);
    do {
      // What an earlier pass doubted, it doubted for want of what the later ones know, or it is doubted again.
      ledger.conducts.clear();
      pass();
    } while (ledger.end_pass());
  }

  Ledger ledger;

 private:
  void pass() {
    for (const auto& [rank, id] : ranked_) variable(id);
    for (EntityId id = 0; id < house_.entities.size(); ++id) entity(id);
    for (config::GroupId id = 0; id < house_.groups.size(); ++id) group(id);
    for (RuleId id = 0; id < house_.rules.size(); ++id) rule(id);
    for (config::RoutineId id = 0; id < house_.routines.size(); ++id) {
      const config::Routine& routine = house_.routines[id];
      const Part part{Part::Kind::routine, id};
      ledger.begin(part);
      for (auto at = static_cast<std::uint32_t>(routine.defaults.size()); at < routine.locals.size(); ++at)
        ledger.store(cell_of(part, {Slot::Kind::local, at}), {Value{}});
      Actions{ledger, expressions_, {part, routine.prefix}}.block(routine.body);
    }
    expressions_.follow_functions();
  }

  void variable(VariableId id) {
    const config::Variable& variable = house_.variables[id];
    const Part part{Part::Kind::variable, id};
    const Setting setting{part, std::string_view{variable.name}.substr(0, variable.name.rfind('.') + 1)};
    ledger.begin(part);
    ledger.place = variable.place;
    for (const config::GroupId each : variable.groups) ledger.conduct().reads.insert({Part::Kind::group, each});
    Flow value;
    switch (variable.kind) {
      case VariableKind::stored: return;
      case VariableKind::constant:
      case VariableKind::list: value = {variable.initial}; break;
      case VariableKind::derived: value = derived(variable, setting); break;
      case VariableKind::condition:
        triggers_.test(*variable.test, setting);
        value = any_truth();
        break;
      case VariableKind::selection:
        ledger.doubt("devices that the house does not name");
        value = Flow::other();
        break;
      case VariableKind::for_each: value = expressions_.of(variable.source, {part, house_.rules[variable.rule].prefix});
    }
    ledger.store({part}, value);
  }

  Flow derived(const config::Variable& variable, const Setting& setting) {
    Flow value = ledger.settled_deeply(expressions_.of(variable.source, setting));
    if (variable.statistic) {
      ledger.doubt("every past of a value over time");
      return Flow::other();
    }
    if (variable.type != config::VariableType::any) {
      if (variable.type != config::VariableType::number) value = ledger.exactly(value, "a variable of another type");
      value.add(
          fold({&value, 1}, [&](std::span<const Value> each) { return config::to_variable(variable.type, each[0]); }));
    }
    if (value.constants.size() > 1 || !value.is_listed()) value.add(Value::unknown());
    return value;
  }

  /// One of a binding or of a `same` takes the other's state.
  void tie(EntityId from, EntityId to) {
    const Flow state = ledger.exactly(ledger.read({{Part::Kind::entity, from}}), "a binding or a `same`", true);
    expressions_.write({{to}}, state);
  }

  void entity(EntityId id) {
    const config::Entity& entity = house_.entities[id];
    ledger.begin({Part::Kind::entity, id});
    ledger.place = entity.place;
    for (const config::GroupId each : entity.groups) ledger.conduct().reads.insert({Part::Kind::group, each});
    if (entity.partner != kNone) tie(entity.partner, id);
    if (entity.off_after > 0) expressions_.write({{id}}, {false});
    if (entity.off_after > 0 || !entity.groups.empty()) ledger.truth({Value::entity(id)});
    if (entity.formula_hash != 0) ledger.doubt("what a hub makes of a template or a condition");
  }

  void group(config::GroupId id) {
    const config::Group& group = house_.groups[id];
    const Part part{Part::Kind::group, id};
    ledger.begin(part);
    ledger.place = group.place;
    ledger.truth(expressions_.of(group.never, {part}));
    if (group.members == kNone) return;
    const Targets members = targets_of(ledger, ledger.read({{Part::Kind::variable, group.members}}), {});
    for (const EntityId each : members.entities) {
      ledger.truth({Value::entity(each)});
      if (group.replaces) expressions_.write({{each}}, {true, false});
      for (const EntityId other : group.same ? members.entities : std::set<EntityId>{}) tie(other, each);
    }
  }

  void rule(RuleId id) {
    const config::Rule& rule = house_.rules[id];
    const Setting setting{{Part::Kind::rule, id}, rule.prefix};
    const auto own = [&](Slot slot) { return cell_of(setting.owner, slot); };
    ledger.begin(setting.owner);
    ledger.place = rule.place;
    if (rule.for_each != kNone)
      ledger.store(own({Slot::Kind::item}), members_of(ledger, ledger.read({{Part::Kind::variable, rule.for_each}})));
    for (std::uint32_t at = 0; at < rule.locals.size(); ++at) ledger.store(own({Slot::Kind::local, at}), {Value{}});
    for (std::uint32_t at = 0; at < rule.variables.size(); ++at)
      ledger.store(own({Slot::Kind::rule_variable, at}), {rule.variables[at].initial});
    Flow trigger;
    trigger.is_trigger = true;
    for (const config::Event& each : rule.on) {
      triggers_.listen(each, setting);
      trigger.events.insert(&each);
    }
    ledger.store(own({Slot::Kind::trigger}), trigger);
    if (rule.can_refuse) ledger.conduct().vetoes = ledger.conduct().reads;
    for (const auto& each : {rule.when, rule.constraint}) {
      if (each) triggers_.test(*each, setting);
    }
    for (const config::Condition& each : rule.tracked) triggers_.test(each, setting);
    for (const config::KeepLine& line : rule.lines) keep_line(rule.keeps, line, setting);
    for (const config::BlockId each : {rule.let, rule.then, rule.reset, rule.finally})
      Actions{ledger, expressions_, setting}.block(each);
  }

  void keep_line(EntityId kept, const config::KeepLine& line, const Setting& setting) {
    if (line.when) triggers_.test(*line.when, setting);
    ledger.place = line.place;
    ledger.exactly(expressions_.of(line.manual, setting), "a duration");
    expressions_.write({{kept}}, expressions_.of(line.state, setting));
    ledger.conduct().reads.insert({Part::Kind::entity, kept});
    ledger.conduct().interests[{{Part::Kind::entity, kept}}].is_followed = true;
  }

  const House& house_;
  Expressions expressions_{ledger};
  Triggers triggers_{ledger, expressions_};
  std::set<std::pair<std::uint32_t, VariableId>> ranked_;
};

/// A rule does what the routines and functions that it calls do.
void add_called(std::map<Part, Conduct>& conducts, const Part& caller) {
  Conduct& own = conducts[caller];
  std::set<Part> seen;
  for (std::vector<Part> open{own.reads.begin(), own.reads.end()}; !open.empty();) {
    const Part part = std::move(open.back());
    open.pop_back();
    if ((part.kind != Part::Kind::function && part.kind != Part::Kind::routine) || !seen.insert(part).second) continue;
    const Conduct& called = conducts[part];
    own.writes.insert(called.writes.begin(), called.writes.end());
    own.aims_anywhere |= called.aims_anywhere;
    open.insert(open.end(), called.reads.begin(), called.reads.end());
  }
}

}  // namespace

Survey::Survey(const House& house, Premises premises, const std::function<bool()>& has_time)
    : ranges{house, std::move(premises)} {
  for (bool is_news = true; is_news;) {
    Surveyor surveyor{house, ranges, [&] {
                        if (!has_time()) throw OutOfTime{};
                      }};
    conducts = std::move(surveyor.ledger.conducts);
    std::set<Part> written;
    for (const auto& [part, conduct] : conducts) written.insert(conduct.writes.begin(), conduct.writes.end());
    is_news = ranges.learn(surveyor.ledger.usages, std::move(written));
  }
  for (RuleId id = 0; id < house.rules.size(); ++id) add_called(conducts, {Part::Kind::rule, id});
}

}  // namespace lamplighter::verify
