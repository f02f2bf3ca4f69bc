#include "model/footprint.hpp"

#include <algorithm>

#include "expr/builtins/builtins.hpp"
#include "expr/convert.hpp"
#include "model/time/timed_options.hpp"

namespace lamplighter::config {
namespace {

using expr::Op;
using Kind = Thing::Kind;

bool has_constant_right(const expr::Instruction& step) { return step.a == static_cast<int>(expr::Right::constant); }

/// What an instruction does with the value that the one before it left.
Mention::Use use_by(const expr::Program& code, std::size_t at, bool is_test) {
  const expr::Instruction& next = code.code()[at];
  if (next.op >= Op::less && next.op <= Op::not_same && has_constant_right(next)) {
    const Value& right = code.constants[next.c];
    return right.is_number()                           ? Mention::Use::beside_number
           : right.is_bool()                           ? Mention::Use::truth
           : right.is_string() && next.op >= Op::equal ? Mention::Use::beside_word
                                                       : Mention::Use::other;
  }
  const bool is_truth = next.op == Op::logical_not || (next.op >= Op::branch && next.op <= Op::or_right) ||
                        (next.op == Op::finish && is_test);
  return is_truth ? Mention::Use::truth : Mention::Use::other;
}

class FootprintBuilder final : ActionVisitor {
 public:
  explicit FootprintBuilder(const House& house) : house_{house} {}

  void routine(RoutineId id) { calls(id); }
  void rule(const Rule& rule) {
    hands_on_trigger_ = rule.uses_trigger;
    if (rule.for_each != kNone) {
      reads(house_.variables[rule.for_each].source);
      for_each_ = found.reads;
    }
    if (rule.when) tests(*rule.when);
    if (rule.constraint) tests(*rule.constraint);
    for (const Condition& each : rule.tracked) tests(each);
    for (const Event& each : rule.on) event(each);
    for (const BlockId each : {rule.let, rule.then, rule.reset, rule.finally}) enters(each);
    for (const KeepLine& line : rule.lines) {
      if (line.when) tests(*line.when);
      reads(line.state);
      reads(line.manual);
    }
    if (is_aimed_later_) add_named_targets(rule.prefix);
    if (rule.keeps == kNone) return;
    found.reads.insert({Kind::entity, rule.keeps});
    found.writes.insert({Kind::entity, rule.keeps});
  }

  void variable(const Variable& variable) {
    is_only_named_ = variable.kind == Variable::Kind::list;
    reads(variable.source);
    if (variable.test) tests(*variable.test);
    found.is_open |= variable.kind == Variable::Kind::selection;
    entities_in(variable.initial, found.reads);
  }

  void program(ProgramId id, bool is_test = false) {
    if (id == kNone) return;
    // A chain of functions may be longer than the stack is deep.
    for (std::vector<ProgramId> open{id}; !open.empty(); is_test = false) {
      const ProgramId next = open.back();
      open.pop_back();
      if (!found.programs.insert(next).second) continue;
      const expr::Program& code = house_.programs[next];
      for (std::size_t at = 0; at < code.code().size(); ++at) {
        instruction(next, at, is_test);
        if (code.code()[at].op == Op::call_shared) open.push_back(code.code()[at].c);
      }
      for (const Value& constant : code.constants) {
        if (!constant.is_entity()) read_value(constant);
      }
    }
  }

  Footprint found;

 private:
  static void entities_in(const Value& value, std::set<Thing>& into) {
    if (value.is_entity()) into.insert({Kind::entity, value.as_entity()});
    for (const Value& item : value.items()) entities_in(item, into);
    for (const expr::Member& member : value.members()) entities_in(member.value, into);
  }

  void read_value(const Value& value) {
    entities_in(value, found.reads);
    constants_.push_back(value);
  }

  void read_variable(VariableId id) {
    found.reads.insert({Kind::variable, id});
    read_value(house_.variables[id].initial);
  }

  /// Visits a part whose values go nowhere that a rule could read them.
  template <class Survey>
  void only_naming(bool applies, Survey survey) {
    const bool outer = std::exchange(is_only_named_, is_only_named_ || applies);
    survey();
    is_only_named_ = outer;
  }

  void mention(Mention each, std::size_t next, bool is_test) {
    each.is_only_named = is_only_named_;
    each.use = is_only_named_ ? Mention::Use::truth : use_by(house_.programs[each.program], next, is_test);
    found.reads.insert(each.thing);
    found.mentions.push_back(std::move(each));
  }

  /// A target that is worked out may be any entity that some text of the rule's names.
  void add_named_targets(const std::string& prefix) {
    for (const Thing& thing : found.reads) {
      if (thing.kind != Kind::entity) continue;
      const Entity& entity = house_.entities[thing.index];
      constants_.insert(constants_.end(), entity.domain->options.begin(), entity.domain->options.end());
      constants_.push_back(entity.settings["state"]);
    }
    while (!constants_.empty()) {
      const Value value = std::move(constants_.back());
      constants_.pop_back();
      constants_.insert(constants_.end(), value.items().begin(), value.items().end());
      for (const expr::Member& member : value.members())
        constants_.insert(constants_.end(), {member.key, member.value});
      if (!value.is_string()) continue;
      for (const std::string& name : {std::string{value.as_text()}, prefix + std::string{value.as_text()}}) {
        if (const EntityId id = id_in(house_.entity_ids, name); id != kNone) found.writes.insert({Kind::entity, id});
      }
    }
  }

  void instruction(ProgramId id, std::size_t at, bool is_test) {
    const expr::Program& code = house_.programs[id];
    const expr::Instruction& step = code.code()[at];
    const bool has_constant =
        step.op == Op::constant || (step.op >= Op::add && step.op <= Op::index && has_constant_right(step));
    if (has_constant && code.constants[step.c].is_entity()) {
      const expr::Instruction& next = code.code()[at + 1];
      const bool has_member = step.op == Op::constant && next.op == Op::index && has_constant_right(next);
      const Thing thing{Kind::entity, code.constants[step.c].as_entity()};
      mention({thing, id, code.offsets()[at], has_member ? expr::to_text(code.constants[next.c]) : ""},
              at + (has_member ? 2 : 1), is_test);
    }
    if (const Slot slot = Slot::unpack(step.c);
        (step.op == Op::load_host || step.op == Op::store_host) && slot.kind == Slot::Kind::variable) {
      const Variable& variable = house_.variables[slot.index];
      if (step.op == Op::load_host) {
        read_variable(slot.index);
        mention({{Kind::variable, slot.index}, id, code.offsets()[at]}, at + 1, is_test);
      }
      // A list or an object can be changed in place.
      const bool may_change =
          code.needs_working_copies && (variable.initial.is_container() || variable.initial.is_null());
      if (variable.kind == Variable::Kind::stored && (step.op == Op::store_host || may_change))
        found.writes.insert({Kind::variable, slot.index});
    }
    if (step.op == Op::index && has_constant && code.constants[step.c].is_string() &&
        !(code.code()[at - 1].op == Op::constant && code.constants[code.code()[at - 1].c].is_entity()))
      found.loose_members.emplace(code.constants[step.c].as_text());
    if (step.op != Op::call_builtin) return;
    const expr::Builtin& builtin = expr::builtins()[step.c];
    const bool is_about_time = builtin.query == expr::Query::alarm || builtin.query == expr::Query::sun_time ||
                               builtin.query == expr::Query::during;
    found.is_open |= builtin.query && !is_about_time && builtin.query != expr::Query::refuse;
  }

  void reads(const Field& given) override {
    read_value(given.value);
    program(given.program);
    for (const Field& part : given.parts) reads(part);
  }

  void writes(const Field& given, std::optional<bool> /*state*/) override {
    FootprintBuilder own{house_};
    own.reads(given);
    const bool is_fixed = !fixed_targets(house_, given).empty();
    only_naming(is_fixed, [&] { reads(given); });
    std::set<Thing> named = own.found.reads;
    // It may be the rule's own member, a local, or the entity of the trigger.
    if (!is_fixed) {
      named.insert(for_each_.begin(), for_each_.end());
      is_aimed_later_ = true;
    }
    for (const Thing& thing : named) {
      if (thing.kind == Kind::entity) found.writes.insert(thing);
      found.is_open |= thing.kind == Kind::variable && house_.variables[thing.index].kind == Variable::Kind::selection;
    }
  }

  void timing(const Timing* given) {
    if (given == nullptr) return;
    for (const Field& time : given->times) reads(time);
    for (const Field* each : {&given->offset, &given->days, &given->dates, &given->late}) reads(*each);
  }

  void event(const Event& given) {
    found.events.push_back(&given);
    for (const Subject& subject : given.subjects) {
      only_naming(!hands_on_trigger_, [&] {
        if (subject.variable != kNone) read_variable(subject.variable);
        reads(subject.entities);
      });
    }
    const EventOptions& options = given.options();
    for (const Field* each : {&options.above, &options.below, &options.duration, &options.data}) reads(*each);
    program(options.filter, true);
    program(options.test, true);
    if (given.from) reads(*given.from);
    if (given.to) reads(*given.to);
    const bool is_named = given.kind == Event::Kind::named || given.kind == Event::Kind::hub_trigger ||
                          (given.kind == Event::Kind::start && given.adapter != kNone);
    if (is_named) found.reads.insert({Kind::event, given.adapter, given.name});
    timing(given.timing.get());
  }

  void tests(const Condition& given) override {
    found.tests.push_back(&given);
    if (given.kind == Condition::Kind::expression) program(given.index, true);
    if (given.kind == Condition::Kind::rule) found.reads.insert({Kind::rule, given.index});
    for (const Condition& part : given.parts) tests(part);
    for (const Field* each : given.option ? given.option->fields() : std::vector<const Field*>{}) reads(*each);
    timing(given.timing.get());
    if (given.event) event(*given.event);
  }

  void enters(BlockId id) override {
    if (id == kNone) return;
    for (const Action& each : house_.blocks[id].actions) {
      found.actions.push_back(&each);
      each.accept(*this);
      enters(each.otherwise);
    }
    for (const Thing& thing : is_aimed_later_ ? found.reads : std::set<Thing>{}) {
      if (thing.kind == Kind::entity) found.writes.insert(thing);
    }
  }

  void remembers(const Field& entities) override { writes(entities, {}); }
  void sets(VariableId variable) override { found.writes.insert({Kind::variable, variable}); }
  void evaluates(ProgramId id) override { program(id); }
  void listens_for(const Event& each) override {
    // What ended a wait can be read afterwards.
    const bool outer = std::exchange(hands_on_trigger_, true);
    event(each);
    hands_on_trigger_ = outer;
  }
  void calls(RoutineId routine) override {
    if (found.routines.insert(routine).second) enters(house_.routines[routine].body);
  }
  void controls(const action::Control& control) override {
    if (control.rule != kNone) found.writes.insert({Kind::rule, control.rule});
    if (control.routine != kNone) found.is_open = true;
  }
  void sends(const action::Send& send) override {
    only_naming(send.kind != action::Send::Kind::emit, [&] { reads(send.fields); });
    if (send.kind == action::Send::Kind::refuse) found.writes.insert(found.reads.begin(), found.reads.end());
    if (send.kind != action::Send::Kind::emit || send.adapter != kNone) return;
    Value name = send.fields.is_constant() ? send.fields.value["event"] : Value{};
    for (std::size_t at = 0; at < send.fields.parts.size(); ++at) {
      if (send.fields.value.items()[at].as_text() == "event" && send.fields.parts[at].is_constant())
        name = send.fields.parts[at].value;
    }
    found.is_open |= name.is_null();
    found.writes.insert({Kind::event, kNone, expr::to_text(name)});
  }

  const House& house_;
  std::set<Thing> for_each_;
  std::vector<Value> constants_;
  bool is_aimed_later_ = false;
  bool is_only_named_ = false;
  bool hands_on_trigger_ = false;
};

}  // namespace

Footprint footprint_of_routine(const House& house, RoutineId id) {
  FootprintBuilder builder{house};
  builder.routine(id);
  return std::move(builder.found);
}

Footprint footprint_of_rule(const House& house, RuleId id) {
  FootprintBuilder builder{house};
  builder.rule(house.rules[id]);
  return std::move(builder.found);
}

Footprint footprint_of_variable(const House& house, VariableId id) {
  FootprintBuilder builder{house};
  builder.variable(house.variables[id]);
  return std::move(builder.found);
}

Footprint footprint_of_program(const House& house, ProgramId id) {
  FootprintBuilder builder{house};
  builder.program(id);
  return std::move(builder.found);
}

std::set<Thing> sources_of(const House& house, VariableId id) {
  std::set<Thing> all{{Kind::variable, id}};
  for (std::vector<VariableId> open{id}; !open.empty();) {
    const Footprint own = footprint_of_variable(house, open.back());
    open.pop_back();
    for (const Thing& thing : own.reads) {
      if (all.insert(thing).second && thing.kind == Kind::variable) open.push_back(thing.index);
    }
  }
  return all;
}

bool may_read_attribute(const House& house, std::string_view name) {
  bool is_named = false;
  const std::function<void(const Value&)> look_at = [&](const Value& value) {
    is_named |= value.is_string() && value.as_text() == name;
    std::ranges::for_each(value.items(), look_at);
    for (const expr::Member& member : value.members()) look_at(member.value);
  };
  // Each literal and member name of an expression's tree is among its constants.
  for (const expr::Program& program : house.programs) std::ranges::for_each(program.constants, look_at);
  for (const Variable& variable : house.variables) look_at(variable.initial);
  return is_named || house.followed_attributes.contains(name);
}

std::vector<EntityId> fixed_targets(const House& house, const Field& field) {
  std::vector<EntityId> entities;
  const auto add = [&](const Value& value) {
    for (const Value& each : value.is_array() ? value.items() : expr::Items{value}) {
      if (each.is_entity()) entities.push_back(each.as_entity());
    }
  };
  if (field.is_constant()) add(field.value);
  // The name of a bank or a group is an expression that reads just that.
  const expr::Program* program = field.kind == Field::Kind::expression ? &house.programs[field.program] : nullptr;
  if (program != nullptr && program->code().size() == 2 && program->code()[0].op == Op::load_host) {
    if (const Slot slot = Slot::unpack(program->code()[0].c); slot.kind == Slot::Kind::variable)
      add(house.variables[slot.index].initial);
  }
  for (const Field& part : field.parts) {
    const std::vector<EntityId> inner = fixed_targets(house, part);
    if (inner.empty()) return {};
    entities.insert(entities.end(), inner.begin(), inner.end());
  }
  return entities;
}

std::vector<EntityId> fixed_subjects(const House& house, const Subject& subject) {
  return fixed_targets(
      house, subject.variable == kNone ? subject.entities : Field{.value = house.variables[subject.variable].initial});
}

}  // namespace lamplighter::config
