#include "engine/rules/write_actions.hpp"

#include <algorithm>
#include <cmath>

#include "model/attributes.hpp"

namespace lamplighter::engine {
namespace {

namespace action = config::action;
using config::Is;
using config::Slot;
using RuleVariables = std::vector<std::pair<std::uint32_t, Value>>;

constexpr Millis kShortestFadeStep = 100;

double fade_start(const Evaluator& in, EntityId entity, const std::string& attribute) {
  if (attribute == "brightness" && !expr::to_truth(in.commands.intended(entity))) return 0;
  const Value present = in.commands.intended(entity, attribute);
  if (!present.is_number())
    throw expr::Error{in.entities.name_of(entity) + " has no known " + attribute + " to fade from", 0, "give `from`"};
  return present.as_number();
}

/// The nearest value that the attribute can take.
double fade_level(const config::Domain& domain, const std::string& attribute, double exact) {
  if (attribute == "state" && domain.step > 0) {
    const double origin = std::isfinite(domain.min) ? domain.min : 0;
    return origin + (std::round((exact - origin) / domain.step) * domain.step);
  }
  const bool has_tenths = attribute == "state" || config::attribute_named(attribute).has_tenths;
  return has_tenths ? std::round(exact * 10) / 10 : std::round(exact);
}

/// Keeps the writes of a `reset` from being undone by the `finally` of the run that it stopped.
void yield_to_reset(Runner& runner, std::vector<Write>& writes) {
  Run& run = runner.run;
  const auto target_of = [&](const Write& write) {
    return write.entity != kNone ? Value::entity(write.entity) : Value{runner.in.house.variables[write.variable].name};
  };
  if (run.part == Run::Part::finally)
    std::erase_if(writes, [&](const Write& write) { return run.is_overruled(target_of(write)); });
  if (run.part != Run::Part::reset || runner.rule().finally == kNone) return;
  std::vector<Value> targets;
  std::ranges::transform(writes, std::back_inserter(targets), target_of);
  // The same `finally` follows the reset itself, and would do the same.
  if (runner.runs.overrule(runner.active.instance, targets)) run.overrule(targets);
}

/// `writer` has what is particular to the action.
Written write_as_run(Runner& runner, std::vector<Write> writes, Writer writer) {
  yield_to_reset(runner, writes);
  writer.delivery = runner.action().delivery;
  writer.instance = runner.active.instance;
  writer.run = runner.run.id;
  writer.is_overdue = runner.active.is_overdue;
  return writes.empty() ? Written{} : runner.uses.pipeline.write(std::move(writes), writer);
}

/// Nowhere, unless the site is in a script file.
Place place_in_script(const House& house, const expr::Site& site) {
  if (site.program == nullptr || !house.declarations.signatures.contains(site.program->origin)) return {};
  const Place body = house.origins[site.program->origin].place;
  return {body.file, body.offset + site.offset()};
}

/// Makes the writes, and ends the action by how they went.
void commit(Runner& runner, std::vector<Write> writes, RuleVariables variables, Writer writer,
            const Value& value = {}) {
  for (auto& [index, given] : variables) given = config::to_variable(runner.rule().variables[index].type, given);
  const std::uint64_t ticket = writer.ticket = runner.ticket();
  const Written written = write_as_run(runner, std::move(writes), writer);
  for (auto& [index, given] : variables) {
    if (written.verdict.ok()) runner.uses.instances.set_variable(runner.active.instance, index, std::move(given));
  }
  if (ticket != 0 && written.verdict.ok() && written.outstanding > 0) {
    runner.await(ticket, written.outstanding);
  } else if (ticket == 0 && written.is_alerted) {
    runner.note_failure(written.verdict.reason);
    runner.next();
  } else {
    runner.finish(value, written.verdict.reason);
  }
}

}  // namespace

void perform(Runner& runner, const action::Write& write) {
  Evaluation& evaluation = runner.evaluation;
  std::vector<Write> writes;
  RuleVariables variables;
  for (const auto& [target, given] : write.parts) {
    Value value = evaluation.data(given);
    if (target.variable != kNone) {
      writes.push_back({.variable = target.variable, .value = std::move(value)});
    } else if (target.rule_variable != kNone) {
      variables.emplace_back(target.rule_variable, std::move(value));
    } else if (write.mode == action::Write::Mode::toggle) {
      for (const EntityId entity : evaluation.entities(target.entities))
        writes.push_back({.entity = entity, .value = runner.in.commands.toggled(entity)});
    } else {
      spread_value(evaluation.entities(target.entities), value, writes);
    }
  }
  commit(
      runner, std::move(writes), std::move(variables),
      {.force = write.force, .may_wait = write.mode != action::Write::Mode::toggle && !runner.action().is_checked()});
}

void perform(Runner& runner, const action::Script& script) {
  Evaluation& evaluation = runner.evaluation;
  evaluation.performed.clear();
  Value value;
  try {
    value = evaluation.run(script.program);
  } catch (const Refused& refused) {
    runner.refuse(refused.what());
    return runner.next();
  }
  std::vector<Write> writes = std::move(evaluation.performed);
  RuleVariables variables;
  for (const expr::Assignment& assignment : runner.in.machine.assignments()) {
    const auto [kind, index] = Slot::unpack(assignment.slot);
    // A change in place to anything else, such as the trigger, lasts only for the evaluation.
    if (kind == Slot::Kind::local) runner.locals()[index] = assignment.value;
    if (kind == Slot::Kind::rule_variable) variables.emplace_back(index, evaluation.settled(assignment.value));
    if (kind == Slot::Kind::variable && runner.in.house.variables[index].kind == config::Variable::Kind::stored)
      writes.push_back(
          {.variable = index,
           .value = evaluation.settled(assignment.value),
           .place = runner.uses.tracer.is_on() ? place_in_script(runner.in.house, assignment.site) : Place{}});
  }
  commit(runner, std::move(writes), std::move(variables), {}, value);
}

void perform(Runner& runner, const action::Snapshot& snapshot) {
  const Entities& entities = runner.in.entities;
  Commands& commands = runner.uses.commands;
  // A rule in shadow must not take or use up the snapshot of one that is live.
  const bool is_isolated = runner.in.shadow.isolates(runner.active.instance);
  const std::string name = is_isolated ? "shadow of " + snapshot.name : snapshot.name;
  std::vector<Write> writes;
  for (const EntityId entity : runner.evaluation.entities(snapshot.entities)) {
    const std::vector<Snapshot>& taken = commands[entity].snapshots;
    const auto found = std::ranges::find(taken, name, &Snapshot::name);
    if (snapshot.restores && found != taken.end()) {
      if (entities.facts(entity).disturbed < found->taken) {
        writes.push_back({.entity = entity, .value = found->setting});
      } else {
        commands.drop_snapshot(entity, name);
      }
    } else if (!snapshot.restores && found == taken.end() && entities.facts(entity).available) {
      commands.take_snapshot(entity, name);
    }
  }
  commit(runner, writes, {}, {.undoes = true});
  // What could not be put back keeps its snapshot for another try.
  for (const Write& write : writes) {
    if (runner.in.shadow.covers_instance(runner.active.instance) ||
        (entities.facts(write.entity).available && commands.is_heading_for(write.entity, write.value)))
      commands.drop_snapshot(write.entity, name);
  }
}

/// The cursor's `items` hold the course, and `began` its start.
void perform(Runner& runner, const action::Fade& fade) {
  const Evaluator& in = runner.in;
  Evaluation& evaluation = runner.evaluation;
  const action::Fade::Course& course = *fade.course;
  const double to = evaluation.typed(course.to, Is::number).as_number();
  const Millis over = evaluation.duration(course.over);
  expr::Items entities;
  double distance = 1;
  for (const EntityId entity : evaluation.entities(course.entities)) {
    const double from = course.from.is_given() ? evaluation.typed(course.from, Is::number).as_number()
                                               : fade_start(in, entity, course.attribute);
    distance = std::max(distance, std::abs(to - from));
    entities.push_back(
        Value::object({{"entity", Value::entity(entity)}, {"from", from}, {"since", in.counters.latest()}}));
  }
  const Millis every = course.every.is_given()
                           ? std::max(evaluation.duration(course.every), kShortestFadeStep)
                           : std::max(expr::to_integer(static_cast<double>(over) / distance), expr::kSecond);
  const Value since = evaluation.data(course.since);
  runner.cursor().began = since.is_number()
                              ? std::min(in.clock.elapsed_at(expr::to_integer(since.as_number())), in.clock.now())
                              : in.clock.now();
  runner.cursor().items = expr::freeze(
      Value::object({{"entities", Value::array(std::move(entities))}, {"to", to}, {"over", over}, {"every", every}}));
  continue_fade(runner);
}

void continue_fade(Runner& runner) {
  const Evaluator& in = runner.in;
  Cursor& cursor = runner.cursor();
  const action::Fade::Course& given = *std::get<action::Fade>(runner.action().what).course;
  const Value plan = cursor.items;
  const auto over = static_cast<Millis>(plan["over"].as_number());
  const auto every = static_cast<Millis>(plan["every"].as_number());
  const Millis gone = in.step.is_reloading() ? over : in.clock.now() - cursor.began;
  if (given.late.is_given() && gone - over > std::max(runner.evaluation.duration(given.late), expr::kSecond))
    return runner.conclude(make_result({}, "its end passed too long ago"));
  const Millis step = gone >= over ? over : gone - (gone % every);
  const bool is_due = cursor.pass <= step &&
                      (cursor.pass == 0 || in.step.is_reloading() || in.startup.has_reached(cursor.began + step));
  expr::Items going;
  std::string missed;
  for (const Value& course : plan["entities"].items()) {
    if (!course["entity"].is_entity()) continue;
    const EntityId entity = course["entity"].as_entity();
    const Facts& facts = in.entities.facts(entity);
    if (static_cast<double>(facts.touched) > course["since"].as_number()) continue;
    const double from = course["from"].as_number();
    const double to = plan["to"].as_number();
    const double level = step == over
                             ? to
                             : fade_level(*in.entities.spec(entity).domain, given.attribute,
                                          from + ((to - from) * static_cast<double>(step) / static_cast<double>(over)));
    if (is_due && step == over && !facts.is_reachable()) missed = in.entities.name_of(entity) + " is unavailable";
    // A device that is away for a step or two joins in again when it is back.
    if (is_due && facts.is_reachable()) {
      // A fade has a `late` of its own.
      runner.active.is_overdue = false;
      const Value setting = expr::freeze(Value::object({{given.attribute, level}}));
      const Verdict verdict = write_as_run(runner, {{.entity = entity, .value = setting}}, {}).verdict;
      if (!verdict.ok()) throw expr::Error{verdict.reason};
    }
    going.push_back(Value::object({{"entity", course["entity"]}, {"from", from}, {"since", in.counters.latest()}}));
  }
  if (!missed.empty()) throw expr::Error{missed};
  const bool was_taken_over = going.empty() && !plan["entities"].items().empty();
  if (going.empty() || (is_due && step == over))
    return runner.conclude(make_result({}, was_taken_over ? "somebody else took over" : ""));
  // `pass` is how far into the fade the next step is due.
  if (is_due) cursor.pass = std::min(step + every, over);
  Value updated = expr::working_copy(plan);
  updated.as_object().set("entities", Value::array(std::move(going)));
  cursor.items = expr::freeze(std::move(updated));
  runner.wait({.kind = Waiting::Kind::fade, .deadline = cursor.began + cursor.pass});
}

}  // namespace lamplighter::engine
