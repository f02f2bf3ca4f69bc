#include "config/analysis/meaning.hpp"

#include <fmt/format.h>

#include "config/analysis/action_checks.hpp"
#include "config/analysis/event_checks.hpp"
#include "config/analysis/expression_checks.hpp"
#include "config/analysis/variable_types.hpp"
#include "expr/convert.hpp"
#include "model/time/timed_options.hpp"

namespace lamplighter::config {
namespace {

/// Goes through all of a house, and has each part checked where it stands.
class HouseChecker final : ActionVisitor {
 public:
  HouseChecker(const House& house, const Value& hubs)
      : house_{house}, known_{house, {house, hubs}}, hubs_{hubs}, is_checked_(house.programs.size()) {}

  std::vector<Diagnostic> run() {
    find_variable_types(known_);
    for (const Rule& each : house_.rules) rule(each);
    for (const Routine& each : house_.routines) {
      surroundings_ = {};
      enters(each.body);
    }
    surroundings_ = {};
    for (const Variable& each : house_.variables) variable(each);
    surroundings_ = {};
    for (const Group& each : house_.groups) expression(each.never, Purpose::test);
    for (ProgramId id = 0; id < house_.programs.size(); ++id) expression(id, Purpose::value);
    for (AdapterId id = 0; id < house_.adapters.size(); ++id) assisted(id);
    for (EntityId id = 0; id < house_.entities.size(); ++id) entity(id);
    return findings_.take();
  }

 private:
  void rule(const Rule& rule) {
    surroundings_ = {
        .events = rule.on,
        .has_when = rule.when != nullptr,
        .is_item_entity = rule.for_each != kNone && lists_entities(house_.variables[rule.for_each].source)};
    for (const Event& each : rule.on) listens_for(each);
    if (rule.when) tests(*rule.when);
    if (rule.constraint) tests(*rule.constraint);
    for (const Condition& each : rule.tracked) tests(each);
    for (const BlockId each : {rule.let, rule.then, rule.reset, rule.finally}) enters(each);
    for (const KeepLine& line : rule.lines) {
      if (line.when) tests(*line.when);
      if (line.state.is_given()) check_setting(known_, rule.keeps, line.state, line.place, findings_);
    }
  }

  void variable(const Variable& variable) {
    const bool is_test = variable.kind == Variable::Kind::selection ||
                         (variable.statistic && variable.statistic->kind == Statistic::Kind::time_in);
    surroundings_ = {.is_item_entity = variable.kind == Variable::Kind::selection};
    if (is_test) expression(variable.source.program, Purpose::test);
    if (variable.test) tests(*variable.test);
    if (variable.kind == Variable::Kind::stored && variable.initial.is_string())
      findings_.note_word(variable.name, variable.initial.as_text(), variable.place);
  }

  void entity(EntityId id) {
    const Entity& entity = house_.entities[id];
    for (const Value* given : {&entity.details, &entity.settings["initial"]}) {
      for (const expr::Member& each : given->members()) {
        findings_.add(entity.place, check_any_member(each.key.as_text(), {}));
        findings_.note_word("attributes", each.key.as_text(), entity.place);
      }
    }
    if (entity.is_virtual()) return;
    findings_.add(entity.place, known_.devices.check_declaration(id));
    const Adapter& hub = house_.adapters[entity.adapter];
    if (entity.formula_hash != 0) return;
    findings_.add(entity.place, check_id(hub, entity.native_id()));
    if (!expr::to_truth(hubs_[hub.name]["tells_of_missing"]))
      findings_.add(entity.place, known_.devices.check_listed(entity.adapter, entity.native_id()));
  }

  /// What the hub has refused to evaluate.
  void assisted(AdapterId id) {
    const Adapter& hub = house_.adapters[id];
    const auto check = [&](const std::string& name, Place place) {
      if (const Value& problem = known_.devices.catalogue(id)["problems"][name]; problem.is_string())
        findings_.add(place, Objection{fmt::format("{} cannot evaluate this: {}", hub.name, problem.as_text())});
    };
    for (const HubTrigger& each : hub.triggers) {
      check(each.name, each.place);
      check_hub_ids(known_, id, each.definition, each.place, findings_);
    }
    for (const HubFormula& each : hub.formulas) {
      check(each.id, each.place);
      check_hub_ids(known_, id, each.definition, each.place, findings_);
      if (each.definition.is_object() &&
          std::ranges::none_of(std::array{"condition", "and", "or", "not"},
                               [&](const char* key) { return !each.definition[key].is_null(); }))
        findings_.add(each.place,
                      Objection{"this names no kind of condition", "write it like {condition: state, ...}"});
    }
  }

  [[nodiscard]] bool lists_entities(const Field& field) const {
    return field.kind == Field::Kind::expression &&
           TypedExpression{known_, field.program}.result().role == Type::Role::entities;
  }

  void expression(ProgramId id, Purpose purpose, Conjunction* conjunction = nullptr) {
    // A program with no code has been given a place, and no text.
    if (id == kNone || is_checked_[id] || !house_.programs[id].bytecode) return;
    is_checked_[id] = true;
    check_expression(known_, id, surroundings_, purpose, findings_, conjunction);
  }

  void reads(const Field& field) override {
    expression(field.program, Purpose::value);
    for (const Field& part : field.parts) reads(part);
  }
  void evaluates(ProgramId id) override { expression(id, Purpose::value); }
  void sends(const action::Send& send) override { reads(send.fields); }

  void tests(const Condition& condition) override {
    if (condition.kind == Condition::Kind::expression) expression(condition.index, Purpose::test);
    Conjunction all;
    for (const Condition& part : condition.parts) {
      if (condition.kind == Condition::Kind::all && part.kind == Condition::Kind::expression)
        expression(part.index, Purpose::test, &all);
    }
    if (condition.event) listens_for(*condition.event);
    if (condition.timing) check_timing(known_, *condition.timing, condition.place, findings_);
    for (const Condition& part : condition.parts) tests(part);
  }

  void listens_for(const Event& event) override {
    check_event(known_, event, findings_);
    expression(event.options().test, Purpose::test);
    const Surroundings outer = surroundings_;
    surroundings_.events = {&event, 1};
    surroundings_.has_when = false;
    expression(event.options().filter, Purpose::test);
    surroundings_ = outer;
  }

  void enters(BlockId block) override {
    if (block == kNone) return;
    for (const Action& each : house_.blocks[block].actions) {
      check_action(known_, each, findings_);
      if (const auto* script = std::get_if<action::Script>(&each.what); script != nullptr && each.result == kNone)
        expression(script->program, Purpose::effect);
      if (const auto* repeat = std::get_if<action::Repeat>(&each.what);
          repeat != nullptr && lists_entities(repeat->loop->items))
        surroundings_.entities.insert(repeat->loop->local);
      if (std::holds_alternative<action::Wait>(each.what)) surroundings_.results.insert(each.result);
      each.accept(*this);
      surroundings_.results.insert(each.result);
      if (const auto* let = std::get_if<action::Let>(&each.what)) {
        for (const auto& [local, program] : let->locals) surroundings_.results.erase(local);
      }
      enters(each.otherwise);
    }
  }

  const House& house_;
  Known known_;
  Value hubs_;
  Findings findings_;
  Surroundings surroundings_;
  std::vector<bool> is_checked_;
};

}  // namespace

std::vector<Diagnostic> check_meaning(const House& house, const Value& hubs) { return HouseChecker{house, hubs}.run(); }

Value describe_device(const Value& state, const Value& attributes) {
  return Value::object({{"state", state.is_unknown() ? Value{} : state}, {"attributes", attributes}});
}

}  // namespace lamplighter::config
