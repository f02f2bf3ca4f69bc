// What a name is asked about as, and which rules may have the answer.

#include <fmt/core.h>

#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"
#include "model/footprint.hpp"
#include "model/keys.hpp"
#include "store/why/why.hpp"

namespace lamplighter::store {
namespace {

using config::kNone;
using config::Thing;
using engine::Millis;

constexpr std::size_t kMostWriters = 20;

/// `hass>cover.garage` for `cover.garage`, if that can be the id of a hub's device.
std::string with_adapter(const config::House& house, const std::string& name) {
  for (const config::Adapter& each : house.adapters) {
    if (house.entity_ids.contains(each.name + '>' + name)) return each.name + '>' + name;
  }
  const std::size_t dot = name.find('.');
  for (const config::Adapter& each : house.adapters) {
    if (dot != std::string::npos && config::lists_word(each.domains, name.substr(0, dot)))
      return each.name + '>' + name;
  }
  return name;
}

/// Finds whether all that a block asks of an entity is to go on, or to go off.
class PlainWrite final : config::ActionVisitor {
 public:
  PlainWrite(const config::House& house, config::BlockId block, config::EntityId entity)
      : house_{house}, entity_{entity} {
    enters(block);
  }

  [[nodiscard]] std::optional<bool> state() const { return states_.size() == 1 ? *states_.begin() : std::nullopt; }

 private:
  void writes(const config::Field& entities, std::optional<bool> state) override {
    const std::vector<config::EntityId> fixed = config::fixed_targets(house_, entities);
    if (fixed.empty() || std::ranges::count(fixed, entity_) > 0) states_.insert(state);
  }
  void evaluates(config::ProgramId /*program*/) override { states_.emplace(); }
  void calls(config::RoutineId /*routine*/) override { states_.emplace(); }
  void enters(config::BlockId block) override {
    if (block == kNone) return;
    for (const config::Action& each : house_.blocks[block].actions) each.accept(*this);
  }

  const config::House& house_;
  config::EntityId entity_;
  std::set<std::optional<bool>> states_;
};

Question::Writer writer_of(const config::House& house, config::RuleId id) {
  const config::Rule& rule = house.rules[id];
  return {rule.name,
          fmt::format("{}:{}", house.sources.file(rule.place.file).short_path, house.sources.position(rule.place).line),
          !rule.enabled};
}

std::vector<Question::Writer> writers_of(const config::House& house, const Thing& thing, bool with_private) {
  std::vector<Question::Writer> writers;
  for (const auto& [name, id] : house.rule_ids) {
    const config::Rule& rule = house.rules[id];
    if (writers.size() == kMostWriters || (!with_private && rule.is_private) || rule.keeps != kNone ||
        !config::footprint_of_rule(house, id).writes.contains(thing))
      continue;
    Question::Writer& writer = writers.emplace_back(writer_of(house, id));
    if (thing.kind != Thing::Kind::entity) continue;
    writer.state = PlainWrite{house, rule.then, thing.index}.state();
    if (rule.for_each != kNone && config::sources_of(house, rule.for_each).contains(thing))
      writer.instance = house.entities[thing.index].id;
  }
  return writers;
}

}  // namespace

Question make_question(const config::House& house, const std::string& name, const std::string& at, Millis now,
                       bool with_private) {
  Question question{.subject = name.starts_with("keep:") ? name.substr(name.find(':') + 1) : name,
                    .asked_at = now,
                    .with_private = with_private};
  if (!house.entity_ids.contains(question.subject) && !house.variable_ids.contains(name) &&
      !house.rule_ids.contains(name))
    question.subject = with_adapter(house, question.subject);
  if (!at.empty()) std::tie(question.from, question.until) = parse_moment(at, now, house.zone);
  const auto may_see_variable = [&](config::VariableId id) {
    return id != kNone && house.variables[id].is_value() && (with_private || !house.variables[id].is_private);
  };
  const auto may_see_rule = [&](config::RuleId id) {
    return id != kNone && (with_private || !house.rules[id].is_private);
  };
  const config::EntityId entity = config::id_in(house.entity_ids, question.subject);
  const config::VariableId variable = config::id_in(house.variable_ids, name);
  if (entity != kNone) {
    question.subject = house.entities[entity].name;
    question.writers = writers_of(house, {Thing::Kind::entity, entity}, with_private);
  } else if (may_see_variable(variable)) {
    question.subject = house.variables[variable].name;
    question.writers = writers_of(house, {Thing::Kind::variable, variable}, with_private);
  } else if (const config::RuleId rule = config::id_in(house.rule_ids, name); may_see_rule(rule)) {
    question.writers = {writer_of(house, rule)};
  } else if (question.subject.find('>') != std::string::npos) {
    question.is_unnamed = true;
  } else {
    expr::Suggestion suggestion{name};
    for (const auto& [known, id] : house.entity_ids) suggestion.consider(known);
    for (const auto& [known, id] : house.variable_ids) {
      if (may_see_variable(id)) suggestion.consider(known);
    }
    for (const auto& [known, id] : house.rule_ids) {
      if (may_see_rule(id)) suggestion.consider(known);
    }
    throw expr::Error{"there is no entity, variable or rule " + expr::in_quotes(name), 0, suggestion.hint()};
  }
  return question;
}

}  // namespace lamplighter::store
