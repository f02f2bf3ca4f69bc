#include "rehearse/world.hpp"

#include <algorithm>
#include <deque>

#include "expr/freeze.hpp"
#include "expr/time_text.hpp"

namespace lamplighter::rehearse {
namespace {

using engine::kNone;
using engine::Millis;
using engine::Reading;
using expr::Value;
using Input = Cone::Input;
namespace input = engine::input;

constexpr int kMostStepsInMove = 10'000;
constexpr engine::Engine::Options kAsInScenarios{.seed = 1};

Value one_attribute(const std::string& name, const Value& value) {
  return expr::freeze(Value::object({{name, value}}));
}

/// When the window next opens or closes; or a time about a year on, if it does neither until then.
Millis next_edge(const engine::Schedule& window, Millis time) {
  const auto [was_open, first] = window.window_at(time);
  Millis edge = first;
  for (auto then = window.window_at(edge); then.open == was_open && edge < time + (366 * expr::kDay);
       then = window.window_at(edge))
    edge = then.changes;
  return edge;
}

}  // namespace

Millis World::start_time(const config::House& house) {
  return expr::parse_date_time("2027-01-13 12:00", house.zone).value_or(0);
}

World::World(const std::shared_ptr<const config::House>& house, const Cone& cone, std::uint32_t invariant)
    : cone_{&cone}, invariant_{invariant}, engine_{house, kAsInScenarios}, now_{start_time(*house), 0} {
  std::vector<Reading> devices;
  for (const Input& each : cone.inputs) {
    if (each.kind == Input::Kind::device) {
      const std::string& id = house->entities[each.index].id;
      devices.push_back(each.attribute.empty()
                            ? Reading{id, Reading::Kind::sync, each.values.front()}
                            : Reading{id, Reading::Kind::sync, {}, one_attribute(each.attribute, each.values.front())});
    } else if (house->invariants[invariant].given.contains(each.name) && !each.values.empty()) {
      engine_.preset(each.name, each.values.front());
    }
  }
  obey(engine_.start(now_));
  // The rules outside the cone would only take time.
  for (const auto& [name, id] : house->rule_ids) {
    if (!cone.rules.contains(id)) apply(input::Control{name, config::action::Control::Order::disable});
  }
  connect(devices);
}

void World::connect(const std::vector<Reading>& devices) {
  const config::House& house = engine_.house();
  for (const config::Adapter& adapter : house.adapters) {
    input::Report report;
    std::ranges::copy_if(devices, std::back_inserter(report.readings),
                         [&](const Reading& each) { return each.id.starts_with(adapter.name + '>'); });
    apply(report);
    apply(input::Link{adapter.name, true});
  }
}

bool World::apply(const engine::Input& given) {
  const engine::Outcome& outcome = engine_.step(now_, given);
  const bool is_accepted = outcome.verdict.ok();
  obey(outcome);
  return is_accepted;
}

void World::obey(const engine::Outcome& first) {
  std::deque<engine::Input> backlog;
  const engine::Outcome* outcome = &first;
  for (int steps = 0; steps < kMostStepsInMove; ++steps) {
    const engine::Core& core = engine_.core();
    for (const engine::Effect& effect : outcome->effects) {
      if (const auto* command = std::get_if<engine::Command>(&effect)) {
        Value attributes = expr::working_copy(command->setting);
        Value state = attributes.as_object().erase("state");
        if (state.is_null()) state = core.facts(command->entity).value;
        backlog.emplace_back(input::Report{{{core.state.entities[command->entity].id, Reading::Kind::live, state,
                                             expr::freeze(std::move(attributes))}}});
      } else if (const auto* outgoing = std::get_if<engine::Outgoing>(&effect);
                 outgoing != nullptr && outgoing->ticket != 0) {
        backlog.emplace_back(input::Result{outgoing->ticket});
      }
    }
    is_broken_ |= core.broken.contains(invariant_);
    if (backlog.empty()) return;
    outcome = &engine_.step(now_, backlog.front());
    backlog.pop_front();
  }
  throw expr::Error{"rules and devices answer each other without end"};
}

engine::Input World::input_for(const Move& move) const {
  const Input& each = cone_->inputs[move.input];
  const config::House& house = engine_.house();
  if (each.kind == Input::Kind::event)
    return input::Emit{each.name, {}, each.index == kNone ? "" : house.adapters[each.index].name};
  if (each.kind == Input::Kind::variable || each.kind == Input::Kind::virtual_switch || move.kind == Move::Kind::write)
    return input::Write{{{each.name, each.values[move.value]}}};
  const config::Entity& entity = house.entities[each.index];
  if (each.kind == Input::Kind::press && entity.is_virtual()) return input::Perform{each.name, "press"};
  Reading reading{entity.id, Reading::Kind::live,
                  move.kind == Move::Kind::dropout ? Value::unknown() : each.values[move.value]};
  if (!each.attribute.empty()) {
    reading.attributes = one_attribute(each.attribute, reading.state);
    reading.state = engine_.core().facts(each.index).value;
  }
  return input::Report{{std::move(reading)}};
}

bool World::make(const Move& move) {
  if (move.kind == Move::Kind::restart) {
    restart();
    return true;
  }
  if (move.kind != Move::Kind::wait) return apply(input_for(move));
  const Millis duration = move.duration > 0 ? move.duration : time_to_deadline().value_or(0);
  wait(duration);
  return duration > 0;
}

void World::restart() {
  const engine::Core& core = engine_.core();
  std::vector<Reading> devices;
  for (const engine::EntityId id : cone_->entities) {
    if (!core.spec(id).is_virtual() && !core.facts(id).value.is_unknown())
      devices.push_back({core.spec(id).id, Reading::Kind::sync, core.facts(id).current(), core.facts(id).attributes});
  }
  std::vector<engine::Record> saved = engine_.snapshot();
  std::erase_if(saved, [](const engine::Record& record) { return record.transient; });
  engine_ = engine::Engine{core.house, kAsInScenarios};
  obey(engine_.start(now_, saved));
  connect(devices);
}

void World::wait(Millis duration) {
  for (const Millis end = now_.steady + duration; now_.steady < end && !is_broken_;) {
    const Millis passed = std::max<Millis>(std::min(engine_.wake_at().value_or(end), end) - now_.steady, 1);
    now_.wall += passed;
    now_.steady += passed;
    apply(input::Tick{});
  }
}

std::optional<Millis> World::time_to_deadline() const {
  using Kind = engine::Watcher::Kind;
  const engine::Core& core = engine_.core();
  Millis next = engine::kNever;
  for (const engine::EntityId id : cone_->entities) next = std::min(next, core.timers.of({Kind::entity, id}));
  for (const engine::VariableId id : cone_->variables) next = std::min(next, core.timers.of({Kind::variable, id}));
  for (const engine::RuleId rule : cone_->rules) {
    for (const engine::InstanceId id : core.instances_of[rule])
      next = std::min(next, core.timers.of({Kind::instance, id}));
  }
  for (const engine::Schedule& window : cone_->windows)
    next = std::min(next, core.clock.elapsed_at(next_edge(window, core.wall())));
  return next == engine::kNever ? std::nullopt : std::optional{std::max<Millis>(next - core.now(), 1)};
}

std::uint64_t World::fingerprint() const { return print_of_state(engine_.core(), *cone_); }

}  // namespace lamplighter::rehearse
