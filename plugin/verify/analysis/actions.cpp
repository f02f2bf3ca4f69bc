#include "verify/analysis/actions.hpp"

#include <fmt/core.h>

#include "expr/convert.hpp"
#include "verify/analysis/services.hpp"

namespace lamplighter::verify {

namespace action = config::action;
using config::Field;
using config::Slot;

Flow members_of(Ledger& ledger, const Flow& collection) {
  Flow scalars = collection;
  std::erase_if(scalars.constants, [](const Value& each) { return each.is_container() || each.is_absent(); });
  Flow terms;
  terms.terms = std::exchange(scalars.terms, {});
  scalars.add(ledger.exactly(terms, "a `for_each`"));
  scalars.add(items_of(collection));
  if (std::ranges::any_of(collection.constants, &Value::is_object)) scalars.add_container_of(collection);
  return scalars;
}

void Actions::block(config::BlockId id) {
  if (id == kNone) return;
  for (const config::Action& each : ledger_.house.blocks[id].actions) {
    action_ = &each;
    ledger_.place = each.place;
    ledger_.conduct().has_guarded_actions |= each.delivery == config::Delivery::guarded;
    if (each.result != kNone) {
      Flow result;
      result.is_result = true;
      result.is_answer = !std::holds_alternative<action::Wait>(each.what);
      set_local(each.result, result);
    }
    std::visit([this](const auto& what) { this->take(what); }, each.what);
    block(each.otherwise);
  }
}

Flow Actions::exactly(const Field& field, std::string_view use) {
  return ledger_.exactly(expressions_.of(field, setting_), use);
}

Targets Actions::targets(const Field& field) {
  return targets_of(ledger_, expressions_.of(field, setting_), setting_.prefix);
}

void Actions::read(const Targets& targets) {
  for (const EntityId each : targets.entities) ledger_.conduct().reads.insert({Part::Kind::entity, each});
  if (targets.is_open) ledger_.doubt("a target that is worked out");
}

void Actions::set_local(std::uint32_t local, const Flow& value) {
  if (local != kNone) ledger_.store(cell_of(setting_.owner, {Slot::Kind::local, local}), value);
}

void Actions::take(const action::Write& write) {
  const House& house = ledger_.house;
  Targets all;
  bool sets_own = false;
  for (const auto& [target, given] : write.parts) {
    if (target.variable != kNone) {
      expressions_.write(target.variable, expressions_.of(given, setting_));
      if (action_->is_checked() || write.parts.size() > 1)
        ledger_.conduct().reads.insert({Part::Kind::variable, target.variable});
    } else if (target.rule_variable != kNone) {
      sets_own = true;
      ledger_.store(cell_of(setting_.owner, {Slot::Kind::rule_variable, target.rule_variable}),
                    ledger_.settled_deeply(expressions_.of(given, setting_)));
    } else {
      const Targets own = targets(target.entities);
      all.entities.insert(own.entities.begin(), own.entities.end());
      all.is_open |= own.is_open;
      for (std::size_t at = 0; given.kind == Field::Kind::object && at < given.parts.size(); ++at)
        expressions_.write(own, expressions_.of(given.parts[at], setting_), expr::to_text(given.value.items()[at]));
      if (given.kind != Field::Kind::object)
        expressions_.write(
            own, write.mode == action::Write::Mode::toggle ? Flow{true, false} : expressions_.of(given, setting_));
    }
  }
  if (action_->is_checked() || sets_own) return read(all);
  // What refuses one of several writes refuses them all.
  const bool may_refuse =
      std::ranges::any_of(house.rules, &config::Rule::can_refuse) || write.mode == action::Write::Mode::toggle;
  if (all.entities.size() + write.parts.size() <= 2) return;
  std::erase_if(all.entities, [&](EntityId id) {
    const config::Entity& entity = house.entities[id];
    return !may_refuse && entity.groups.empty() && entity.partner == kNone;
  });
  read({all.entities});
}

void Actions::take(const action::Fade& fade) {
  const action::Fade::Course& course = *fade.course;
  for (const Field* each : {&course.from, &course.to, &course.over, &course.every, &course.late})
    exactly(*each, "a fade");
  if (course.since.is_given()) ledger_.doubt("the clock being read");
  const Targets faded = targets(course.entities);
  read(faded);
  expressions_.write(faded, Flow::other(), course.attribute == "state" ? "" : course.attribute);
  expressions_.write(faded, {true, false});
  for (const EntityId each : course.from.is_given() ? std::set<EntityId>{} : faded.entities)
    ledger_.exactly(ledger_.read({{Part::Kind::entity, each}, course.attribute == "state" ? "" : course.attribute}),
                    "a fade");
}

void Actions::take(const action::Snapshot& snapshot) {
  const Targets taken = targets(snapshot.entities);
  read(taken);
  expressions_.write(taken, {});
  for (const EntityId each : taken.entities)
    ledger_.exactly(ledger_.read({{Part::Kind::entity, each}}), "a snapshot", true);
}

void Actions::take(const action::Script& script) {
  expressions_.of(script.program, setting_);
  // Its writes stand or fall together.
  Conduct& conduct = ledger_.conduct();
  for (const Part& each : conduct.writes) {
    if (each.kind == Part::Kind::variable && !ledger_.house.variables[each.index].groups.empty())
      conduct.reads.insert(each);
  }
}

void Actions::take(const action::Let& let) {
  for (const auto& [local, program] : let.locals) set_local(local, expressions_.of(program, setting_));
}

void Actions::take(const action::Choose& choose) {
  for (const auto& [condition, branch] : choose.branches) {
    triggers_.test(condition, setting_);
    block(branch);
  }
  block(choose.otherwise);
}

void Actions::take(const action::Repeat& repeat) {
  const action::Repeat::Loop& loop = *repeat.loop;
  exactly(loop.times, "a number of passes");
  set_local(loop.local,
            loop.items.is_given() ? members_of(ledger_, expressions_.of(loop.items, setting_)) : Flow::other());
  triggers_.length(loop.every, setting_);
  if (loop.condition) triggers_.test(*loop.condition, setting_);
  block(repeat.body);
}

void Actions::take(const action::Parallel& parallel) {
  for (const config::BlockId each : parallel.branches) block(each);
}

void Actions::take(const action::Delay& delay) {
  exactly(delay.duration, "a duration");
  if (delay.from_start) ledger_.doubt("a delay that counts from the start of its run");
}

void Actions::take(const action::Wait& wait) {
  Flow result;
  for (const config::Event& each : wait.goal->events) {
    triggers_.listen(each, setting_);
    result.events.insert(&each);
  }
  set_local(action_->result, result);
  if (wait.goal->test) triggers_.test(*wait.goal->test, setting_);
  exactly(wait.goal->timeout, "a duration");
  block(wait.then);
  block(wait.otherwise);
}

void Actions::take(const action::Run& run) {
  if (run.routine == kNone) return;
  const Part routine{Part::Kind::routine, run.routine};
  ledger_.conduct().reads.insert(routine);
  for (std::uint32_t at = 0; at < run.arguments.size(); ++at)
    ledger_.store(cell_of(routine, {Slot::Kind::local, at}), expressions_.of(run.arguments[at], setting_));
  for (const Slot::Kind each : {Slot::Kind::trigger, Slot::Kind::item})
    ledger_.store(cell_of(routine, {each}), ledger_.load(cell_of(setting_.owner, {each})));
}

void Actions::take(const action::Control& control) {
  Conduct& conduct = ledger_.conduct();
  if (control.routine != kNone) conduct.writes.insert({Part::Kind::routine, control.routine});
  if (control.rule == kNone) return;
  conduct.writes.insert({Part::Kind::rule, control.rule});
  if (action_->is_checked()) conduct.reads.insert({Part::Kind::rule, control.rule});
}

void Actions::only_read(const Field& field) {
  for (const Field& part : field.parts) only_read(part);
  if (field.kind != Field::Kind::expression) return;
  const Flow value = expressions_.of(field.program, setting_);
  ledger_.settled(value);
  ledger_.settled(value.content());
}

void Actions::emit(const action::Send& send) {
  const Flow names = exactly(config::member_of(send.fields, "event"), "the name of an event");
  const Flow data = exactly(config::member_of(send.fields, "data"), "the data of an event");
  const bool is_open = !names.is_listed() || send.fields.kind == Field::Kind::expression;
  if (is_open) ledger_.conduct().writes.insert({Part::Kind::event});
  for (const Value& each : names.constants) {
    const Part event{Part::Kind::event, kNone, expr::to_text(each)};
    ledger_.conduct().writes.insert(event);
    ledger_.store({event}, data);
  }
}

void Actions::call(const action::Send& send) {
  const Flow service = send.kind == action::Send::Kind::hub_action
                           ? Flow::other()
                           : exactly(config::member_of(send.fields, "service"), "the name of a service");
  const Field data = config::member_of(send.fields, "data");
  Targets called = targets(config::member_of(send.fields, "entity"));
  const auto is_given = [&](std::string_view key) { return config::member_of(send.fields, key).is_given(); };
  const auto is_in_data = [&](const char* key) { return config::member_of(data, key).is_given(); };
  const auto has_any_effect = [](const Value& each) { return may_change_anything(expr::to_text(each)); };
  const auto is_guarded = [](const Value& each) { return may_be_guarded(expr::to_text(each)); };
  const auto turns_on = [](const Value& each) {
    return expr::to_truth(state_after(expr::to_text(each)).value_or(false));
  };
  Conduct& conduct = ledger_.conduct();
  conduct.has_guarded_actions |= !service.is_listed() || std::ranges::any_of(service.constants, is_guarded);
  if (called.is_open || !service.is_listed() || std::ranges::any_of(service.constants, has_any_effect) ||
      std::ranges::any_of(config::kHubTargets, is_given) ||
      std::ranges::any_of(std::array{"entity_id", "area_id", "device_id", "floor_id", "label_id"}, is_in_data)) {
    for (EntityId id = 0; id < ledger_.house.entities.size(); ++id) {
      const config::Entity& entity = ledger_.house.entities[id];
      if (entity.is_virtual() || (send.adapter != kNone && send.adapter != entity.adapter)) continue;
      if (!service.is_listed() || !std::ranges::all_of(service.constants, turns_on)) conduct.may_turn_off.insert(id);
      if (!ledger_.ranges.is_input({Part::Kind::entity, id}))
        conduct.doubts_about.emplace(Part{Part::Kind::entity, id},
                                     ledger_.cited("what a `call` does to " + entity.name));
    }
  }
  Flow effects;
  for (const Value& each : service.constants) {
    if (const std::optional<Value> state = state_after(expr::to_text(each))) effects.add(*state);
  }
  expressions_.write({called.entities}, effects);
}

void Actions::take(const action::Send& send) {
  using Kind = action::Send::Kind;
  Conduct& conduct = ledger_.conduct();
  if (send.kind == Kind::emit && send.adapter == kNone) return emit(send);
  if (send.kind == Kind::call || send.kind == Kind::hub_action) call(send);
  const bool stops_on_failure =
      std::ranges::any_of(ledger_.house.rules, &config::Rule::stops_on_failure) &&
      (setting_.owner.kind != Part::Kind::rule || ledger_.house.rules[setting_.owner.index].stops_on_failure);
  conduct.checks_results |= action_->is_checked() || stops_on_failure;
  // If a field has no value, the action fails at once.
  if (action_->is_checked() || stops_on_failure || send.kind == Kind::call) only_read(send.fields);
}

}  // namespace lamplighter::verify
