#include "verify/search/world.hpp"

#include <fmt/core.h>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "model/hash.hpp"
#include "verify/analysis/services.hpp"

namespace lamplighter::verify {
namespace {

using engine::Reading;
namespace input = engine::input;

constexpr engine::Engine::Options kAsInScenarios{.seed = 1, .lifts_shadow = true};
constexpr int kMostAnswers = 1'000;

Value merged(const Value& setting, const Value& update) {
  if (setting.is_null()) return update;
  Value all = expr::working_copy(setting);
  for (const auto& [key, value] : update.members()) all.as_object().set(key, value);
  return expr::freeze(std::move(all));
}

}  // namespace

Stage::Stage(const Cone& cone, Weather weather)
    : cone{cone},
      weather{weather},
      unstarted{cone.house, kAsInScenarios},
      input_of(cone.house->entities.size(), kNone) {
  std::map<config::AdapterId, Hub> own;
  for (std::uint16_t at = 0; at < cone.input_count(); ++at) {
    if (cone.inputs[at].kind != Input::Kind::device) continue;
    input_of[cone.inputs[at].index] = at;
    own[cone.house->entities[cone.inputs[at].index].adapter].devices.push_back(at);
  }
  for (config::AdapterId id = 0; id < cone.house->adapters.size(); ++id)
    own[own.contains(id) ? id : kNone].adapters.push_back(id);
  for (auto& [adapter, hub] : own) hubs.push_back(std::move(hub));
}

World::World(const Stage& stage, Millis wall, Witness* witness)
    : stage_{&stage}, witness_{witness}, engine_{stage.unstarted}, now_{wall, 0}, devices_(stage.cone.inputs.size()) {
  for (const Input& each : stage.cone.inputs) {
    if (each.given && each.kind != Input::Kind::device) engine_.preset(each.name, *each.given);
  }
  engine_.set_tracing(witness != nullptr);
  release(engine_.start(now_, {}));
  is_new_ = !stage.hubs.empty();
  come_to_rest();
}

bool World::is_heard(std::uint32_t input) const {
  const EntityId entity = stage_->cone.inputs[input].index;
  return view().facts(entity).is_reachable() && !(view().is_starting() && view().is_unheard(entity));
}

void World::observe(const engine::Outcome& outcome) {
  is_broken_ |= !view().house().invariants.empty() && view().is_broken(0);
  if (witness_ != nullptr) witness_->sees(view(), outcome);
}

void World::give(engine::Input input, bool is_answer) {
  if (witness_ != nullptr) witness_->hears(input, is_answer);
  enqueue(std::move(input));
}

Reading World::reading_of(std::uint32_t input, const Value& setting) const {
  const EntityId entity = stage_->cone.inputs[input].index;
  const engine::Facts& facts = view().facts(entity);
  Reading reading{view().id_of(entity), Reading::Kind::live, setting["state"]};
  const bool ends_word =
      reading.state.is_bool() && setting["hub_state"].is_null() && !facts.attributes["hub_state"].is_null();
  if (setting.members().size() > (reading.state.is_null() ? 0 : 1) || ends_word) {
    Value attributes = expr::working_copy(setting);
    attributes.as_object().erase("state");
    for (const char* key : {"hub_state", "jammed", "moving"}) {
      if (ends_word) attributes.as_object().set(key, {});
    }
    reading.attributes = expr::freeze(std::move(attributes));
  }
  if (reading.state.is_null()) reading.state = facts.value.is_unknown() ? Value{true} : facts.value;
  return reading;
}

input::Report World::report_of(const Move& move) {
  input::Report report;
  for (const auto& [at, value] : move.changes) {
    const Input& each = stage_->cone.inputs[at];
    Reading& reading = report.readings.emplace_back();
    if (value == Move::unavailable || value == Move::stateless) {
      reading = {.id = view().id_of(each.index), .state = Value::unknown(), .is_reachable = value == Move::stateless};
    } else {
      const Value unheard = std::exchange(devices_[at].unheard, {});
      const Value& chosen = value == Move::as_it_is ? unheard : each.values[value];
      reading = reading_of(at, is_new_ && each.given ? merged(chosen, *each.given) : merged(unheard, chosen));
      reading.by = move.by;
    }
    reading.kind = move.how;
  }
  return report;
}

engine::Input World::write_of(const Move& move) const {
  const House& house = view().house();
  const Input& first = stage_->cone.inputs[move.changes.front().input];
  const std::string adapter =
      first.kind < Input::Kind::event || first.index == kNone ? "" : house.adapters[first.index].name;
  if (first.kind == Input::Kind::event)
    return input::Emit{first.name, first.values[move.changes.front().value], adapter};
  if (first.kind == Input::Kind::message) return input::Message{adapter, first.name};
  if (first.kind == Input::Kind::press) return input::Perform{first.name, "press"};
  input::Write write;
  for (const auto& [at, value] : move.changes) {
    const Input& each = stage_->cone.inputs[at];
    write.values.emplace_back(each.name,
                              each.kind == Input::Kind::device ? each.values[value]["state"] : each.values[value]);
  }
  return write;
}

void World::carry_out(std::uint32_t input, const Value& setting, std::optional<config::Actor> by) {
  if (!is_heard(input)) {
    devices_[input].unheard = merged(devices_[input].unheard, setting);
    return;
  }
  Reading reading = reading_of(input, merged(std::exchange(devices_[input].unheard, {}), setting));
  reading.by = by;
  give(input::Report{{std::move(reading)}}, !by);
}

void World::answer(std::uint32_t input) {
  if (witness_ != nullptr) witness_->settles(input, is_heard(input));
  carry_out(input, std::exchange(devices_[input].command, {}));
}

void World::deliver(const engine::Command& command, const std::string& /*id*/) {
  const std::uint32_t input = command.entity < stage_->input_of.size() ? stage_->input_of[command.entity] : kNone;
  if (input == kNone || expr::to_truth(command.setting["stop"])) return;
  if (!devices_[input].command.is_null()) answer(input);
  devices_[input].command = command.setting;
  if (witness_ != nullptr) witness_->sends(input);
  if (stage_->weather < Weather::rough || is_new_) answer(input);
}

void World::deliver(const engine::Outgoing& outgoing) {
  if (errand_) finish_errand(true);
  errand_ = {outgoing.ticket};
  const House& house = view().house();
  const std::string service =
      outgoing.kind == engine::Outgoing::Kind::call ? expr::to_text(outgoing.fields["service"]) : "";
  for (const Value& native : service.empty() ? expr::Items{} : outgoing.fields["entity"].items()) {
    const EntityId entity =
        config::id_in(house.entity_ids, house.adapters[outgoing.adapter].name + '>' + expr::to_text(native));
    if (entity == kNone || stage_->input_of[entity] == kNone) continue;
    if (const std::optional<Value> state = state_after(service)) {
      errand_->effects.emplace_back(stage_->input_of[entity], expr::freeze(Value::object({{"state", *state}})));
    } else {
      unknown_call_ = fmt::format("what {} does to {}", service, house.entities[entity].name);
    }
  }
  if (outgoing.ticket == 0 || (stage_->weather < Weather::rough && !stage_->cone.checks_results)) finish_errand(true);
}

void World::finish_errand(bool is_ok) {
  const Errand errand = *std::exchange(errand_, std::nullopt);
  for (const auto& [input, setting] : errand.effects) {
    if (is_ok) carry_out(input, setting, config::Actor::call);
  }
  if (errand.ticket != 0) give(input::Result{errand.ticket, is_ok}, true);
}

void World::come_to_rest() {
  for (int left = kMostAnswers; left > 0; --left) {
    drain();
    // Nobody would notice how late these are.
    if (errand_ && !engine::Probe::awaits(engine_, errand_->ticket)) finish_errand(true);
    for (std::uint32_t at = 0; at < devices_.size(); ++at) {
      if (devices_[at].command.is_null()) continue;
      const std::vector<Value> awaited = view().unconfirmed(stage_->cone.inputs[at].index);
      if (awaited.size() != 1 || !same_data(awaited.front(), devices_[at].command)) answer(at);
    }
    if (!has_backlog()) return;
  }
  throw expr::Error{"rules and devices answer each other without end"};
}

void World::connect(const Move& move) {
  connected_ |= 1U << move.subject;
  if (!move.changes.empty()) give(report_of(move));
  for (const config::AdapterId id : stage_->hubs[move.subject].adapters)
    give(input::Link{view().house().adapters[id].name, true});
  come_to_rest();
  is_new_ = is_new_ && connected_ + 1 != 1U << stage_->hubs.size();
}

void World::restart(Millis down) {
  std::vector<engine::Record> saved = engine::Probe::saved(engine_, stage_->cone.scope);
  engine_ = stage_->unstarted;
  engine_.set_tracing(witness_ != nullptr);
  skip(down);
  connected_ = 0;
  release(engine_.start(now_, saved));
}

void World::make(const Move& move, Millis down) {
  switch (move.kind) {
    case Move::Kind::connect: connect(move); break;
    case Move::Kind::report: give(report_of(move)); break;
    case Move::Kind::write: give(write_of(move)); break;
    case Move::Kind::answer:
      if (!devices_[move.subject].command.is_null()) answer(move.subject);
      break;
    case Move::Kind::result:
    case Move::Kind::failure:
      if (errand_) finish_errand(move.kind == Move::Kind::result);
      break;
    case Move::Kind::restart: restart(down); break;
    case Move::Kind::begin:
    case Move::Kind::wait: break;
  }
  come_to_rest();
}

void World::skip(Millis duration) {
  now_.wall += duration;
  now_.steady += duration;
}

void World::tick() {
  enqueue(input::Tick{});
  come_to_rest();
}

void World::advance(Millis duration) {
  for (const Millis end = now_.steady + duration; now_.steady < end && !is_broken_;) {
    skip(std::max<Millis>(std::min(next_timer().value_or(end), end) - now_.steady, 1));
    tick();
  }
}

std::uint64_t World::fingerprint() const {
  std::uint64_t hash = config::combine(connected_, (is_new_ ? 1U : 0U) + (errand_ ? 2U : 0U));
  const auto add = [&](std::uint64_t input, const Value& setting) {
    if (!setting.is_null()) hash = config::combine(hash + input, config::fingerprint(expr::to_json(setting)));
  };
  for (std::uint64_t at = 0; at < devices_.size(); ++at) {
    add(2 * at, devices_[at].command);
    add((2 * at) + 1, devices_[at].unheard);
  }
  for (const auto& [input, setting] : errand_ ? errand_->effects : std::vector<std::pair<std::uint32_t, Value>>{})
    add(input, setting);
  return hash;
}

}  // namespace lamplighter::verify
