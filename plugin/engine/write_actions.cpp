#include <algorithm>
#include <cmath>

#include "engine/entity_view.hpp"
#include "engine/intent.hpp"
#include "engine/runner.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

namespace action = config::action;
using config::Is;
using config::Slot;

constexpr Millis kShortestFadeStep = 100;

/// What it would take to put an entity back as it is heading now.
Value present_setting(const Core& core, EntityId entity) {
  Value setting = Value::object({{"state", intended_state(core, entity)}});
  const bool is_off = setting["state"].is_bool() && !setting["state"].as_bool();
  for (const std::string_view name : settable_attributes()) {
    if (Value value = intended_attribute(core, entity, name); !value.is_absent() && !is_off)
      setting.as_object().set(name, std::move(value));
  }
  return expr::freeze(std::move(setting));
}

double fade_start(const Core& core, EntityId entity, const std::string& attribute) {
  if (attribute == "brightness" && !expr::to_truth(intended_state(core, entity))) return 0;
  const Value present = intended_attribute(core, entity, attribute);
  if (!present.is_number())
    throw expr::Error{core.name_of(entity) + " has no known " + attribute + " to fade from", 0, "give `from`"};
  return present.as_number();
}

/// The nearest value that the attribute can take.
double fade_level(const Core& core, EntityId entity, const std::string& attribute, double exact) {
  const config::Domain& domain = *core.spec(entity).domain;
  if (attribute == "state" && domain.step > 0) {
    const double origin = std::isfinite(domain.min) ? domain.min : 0;
    return origin + (std::round((exact - origin) / domain.step) * domain.step);
  }
  return attribute == "state" || attribute.starts_with("setpoint") ? std::round(exact * 10) / 10 : std::round(exact);
}

}  // namespace

void Runner::yield_to_reset(std::vector<Write>& writes) {
  const auto target_of = [&](const Write& write) {
    return write.entity != kNone ? Value::entity(write.entity) : Value{core_.house->variables[write.variable].name};
  };
  const auto is_in = [&](const std::vector<Value>& targets, const Write& write) {
    return std::ranges::any_of(targets, [&](const Value& each) { return same_data(each, target_of(write)); });
  };
  if (run_.part == Run::Part::finally)
    std::erase_if(writes, [&](const Write& write) { return is_in(run_.overruled, write); });
  if (run_.part != Run::Part::reset || core_.state.instances[instance_].runs.empty()) return;
  for (Run& other : core_.state.instances.edit(instance_).runs) {
    if (other.part != Run::Part::finally) continue;
    for (const Write& write : writes) {
      // The same `finally` follows the reset itself, and would do the same.
      for (std::vector<Value>* overruled : {&other.overruled, &run_.overruled}) {
        if (!is_in(*overruled, write)) overruled->push_back(target_of(write));
      }
    }
  }
}

Written Runner::write_as_run(std::vector<Write> writes, Writer writer) {
  yield_to_reset(writes);
  writer.delivery = action().delivery;
  writer.instance = instance_;
  writer.run = run_.id;
  writer.is_overdue = core_.active.back().is_overdue;
  return writes.empty() ? Written{} : write(core_, std::move(writes), writer);
}

void Runner::commit(std::vector<Write> writes, std::vector<std::pair<std::uint32_t, Value>> rule_variables,
                    Writer writer, const Value& value) {
  const config::Rule& rule = core_.rule_of(instance_);
  for (auto& [index, given] : rule_variables) given = config::to_variable(rule.variables[index].type, given);
  const std::uint64_t own = writer.ticket = ticket();
  const Written written = write_as_run(std::move(writes), writer);
  for (auto& [index, given] : rule_variables) {
    if (!written.verdict.ok() || same_data(core_.state.instances[instance_].variables[index], given, true)) continue;
    core_.state.instances.edit(instance_).variables[index] = std::move(given);
    core_.mark({Watcher::Kind::instance, instance_});
  }
  if (own != 0 && written.verdict.ok() && written.outstanding > 0) {
    await(own, written.outstanding);
  } else if (own == 0 && written.is_told) {
    if (run_.failure.empty()) run_.failure = written.verdict.reason;
    next();
  } else {
    finish(value, written.verdict.reason);
  }
}

void Runner::perform(const action::Write& write) {
  std::vector<Write> writes;
  std::vector<std::pair<std::uint32_t, Value>> rule_variables;
  for (const auto& [target, given] : write.parts) {
    Value value = evaluation_.data(given);
    if (target.variable != kNone) {
      writes.push_back({.variable = target.variable, .value = std::move(value)});
    } else if (target.rule_variable != kNone) {
      rule_variables.emplace_back(target.rule_variable, std::move(value));
    } else if (write.mode == action::Write::Mode::toggle) {
      for (const EntityId entity : evaluation_.entities(target.entities))
        writes.push_back({.entity = entity, .value = toggled(core_, entity)});
    } else {
      spread_value(evaluation_.entities(target.entities), value, writes);
    }
  }
  commit(std::move(writes), std::move(rule_variables),
         {.force = write.force, .may_wait = write.mode != action::Write::Mode::toggle && !action().is_checked()});
}

void Runner::perform(const action::Script& script) {
  evaluation_.performed.clear();
  Value value;
  try {
    value = evaluation_.run(script.program);
  } catch (const Refused& refused) {
    refuse(refused.what());
    next();
    return;
  }
  std::vector<Write> writes = std::move(evaluation_.performed);
  std::vector<std::pair<std::uint32_t, Value>> rule_variables;
  for (const expr::Assignment& assignment : core_.machine.assignments()) {
    const auto [kind, index] = Slot::unpack(assignment.slot);
    // A change in place to anything else, such as the trigger, lasts only for the evaluation.
    if (kind == Slot::Kind::local) (*locals_)[index] = assignment.value;
    if (kind == Slot::Kind::rule_variable) rule_variables.emplace_back(index, evaluation_.settled(assignment.value));
    if (kind == Slot::Kind::variable && core_.house->variables[index].kind == config::Variable::Kind::stored) {
      writes.push_back({.variable = index, .value = evaluation_.settled(assignment.value)});
    }
  }
  commit(std::move(writes), std::move(rule_variables), {}, value);
}

void Runner::perform(const action::Snapshot& snapshot) {
  const auto drop = [&](EntityId entity) {
    std::erase_if(core_.state.entities.edit(entity).snapshots,
                  [&](const Snapshot& each) { return each.name == snapshot.name; });
  };
  std::vector<Write> writes;
  for (const EntityId entity : evaluation_.entities(snapshot.entities)) {
    const std::vector<Snapshot>& taken = core_.state.entities[entity].snapshots;
    const auto found = std::ranges::find(taken, snapshot.name, &Snapshot::name);
    if (snapshot.restores && found != taken.end()) {
      if (core_.facts(entity).disturbed < found->taken) {
        writes.push_back({.entity = entity, .value = found->setting});
      } else {
        drop(entity);
      }
    } else if (!snapshot.restores && found == taken.end() && core_.facts(entity).available) {
      Snapshot added{snapshot.name, present_setting(core_, entity), core_.next_sequence()};
      core_.state.entities.edit(entity).snapshots.push_back(std::move(added));
    }
  }
  commit(writes, {}, {.undoes = true});
  // What could not be put back keeps its snapshot for another try.
  for (const Write& write : writes) {
    if (core_.facts(write.entity).available && is_heading_for(core_, write.entity, write.value)) drop(write.entity);
  }
}

/// The cursor's `items` hold the course, and `began` its start.
void Runner::perform(const action::Fade& fade) {
  const action::Fade::Course& course = *fade.course;
  const double to = evaluation_.typed(course.to, Is::number).as_number();
  const Millis over = evaluation_.duration(course.over);
  expr::Items entities;
  double distance = 1;
  for (const EntityId entity : evaluation_.entities(course.entities)) {
    const double from = course.from.is_given() ? evaluation_.typed(course.from, Is::number).as_number()
                                               : fade_start(core_, entity, course.attribute);
    distance = std::max(distance, std::abs(to - from));
    entities.push_back(
        Value::object({{"entity", Value::entity(entity)}, {"from", from}, {"since", core_.state.counters.sequence}}));
  }
  const Millis every = course.every.is_given()
                           ? std::max(evaluation_.duration(course.every), kShortestFadeStep)
                           : std::max(expr::to_integer(static_cast<double>(over) / distance), expr::kSecond);
  const Value since = evaluation_.data(course.since);
  cursor().began = since.is_number()
                       ? std::min(core_.clock.elapsed_at(expr::to_integer(since.as_number())), core_.now())
                       : core_.now();
  cursor().items = expr::freeze(
      Value::object({{"entities", Value::array(std::move(entities))}, {"to", to}, {"over", over}, {"every", every}}));
  fade_step();
}

void Runner::fade_step() {
  const action::Fade::Course& given = *std::get<action::Fade>(action().what).course;
  const std::string& attribute = given.attribute;
  const Value plan = cursor().items;
  const auto over = static_cast<Millis>(plan["over"].as_number());
  const auto every = static_cast<Millis>(plan["every"].as_number());
  const Millis gone = core_.hurried ? over : core_.now() - cursor().began;
  if (given.late.is_given() && gone - over > std::max(evaluation_.duration(given.late), expr::kSecond)) {
    conclude(make_result({}, "its end passed too long ago"));
    return;
  }
  const Millis step = gone >= over ? over : gone - (gone % every);
  const bool is_due =
      cursor().pass <= step && (cursor().pass == 0 || core_.hurried || core_.reached(cursor().began + step));
  expr::Items going;
  std::string missed;
  std::string error = plan["entities"].items().empty() ? "" : "somebody else took over";
  for (const Value& course : plan["entities"].items()) {
    if (!course["entity"].is_entity()) continue;
    const EntityId entity = course["entity"].as_entity();
    if (static_cast<double>(core_.facts(entity).touched) > course["since"].as_number()) continue;
    const double from = course["from"].as_number();
    const double to = plan["to"].as_number();
    const double level = step == over
                             ? to
                             : fade_level(core_, entity, attribute,
                                          from + ((to - from) * static_cast<double>(step) / static_cast<double>(over)));
    if (is_due && step == over && !core_.facts(entity).available) missed = core_.name_of(entity) + " is unavailable";
    // A device that is away for a step or two joins in again when it is back.
    if (is_due && core_.facts(entity).available) {
      // A fade has a `late` of its own.
      core_.active.back().is_overdue = false;
      const Value setting = expr::freeze(Value::object({{attribute, level}}));
      const Verdict verdict = write_as_run({{.entity = entity, .value = setting}}, {}).verdict;
      if (!verdict.ok()) throw expr::Error{verdict.reason};
    }
    going.push_back(
        Value::object({{"entity", course["entity"]}, {"from", from}, {"since", core_.state.counters.sequence}}));
  }
  if (!missed.empty()) throw expr::Error{missed};
  if (going.empty() || (is_due && step == over)) {
    conclude(make_result({}, going.empty() ? error : ""));
    return;
  }
  // `pass` is how far into the fade the next step is due.
  if (is_due) cursor().pass = std::min(step + every, over);
  Value updated = expr::working_copy(plan);
  updated.as_object().set("entities", Value::array(std::move(going)));
  cursor().items = expr::freeze(std::move(updated));
  wait({.kind = Waiting::Kind::fade, .deadline = cursor().began + cursor().pass});
}

}  // namespace lamplighter::engine
