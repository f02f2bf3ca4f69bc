#include "rehearse/world.hpp"

#include <algorithm>

#include "expr/freeze.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::rehearse {
namespace {

using engine::kNone;
using engine::Millis;
using engine::Reading;
using expr::Value;
using Input = Cone::Input;
namespace input = engine::input;

constexpr engine::Engine::Options kAsInScenarios{.seed = 1};

Value one_attribute(const std::string& name, const Value& value) {
  return expr::freeze(Value::object({{name, value}}));
}

/// When the window next opens or closes; or a time about a year on, if it does neither until then.
Millis next_edge(const config::Schedule& window, Millis time) {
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
  start({});
  // The rules outside the cone would only take time.
  for (const auto& [name, id] : house->rule_ids) {
    if (!cone.rules.contains(id)) play(input::Control{name, config::action::Control::Order::disable});
  }
  connect(devices);
}

void World::connect(const std::vector<Reading>& devices) {
  const config::House& house = engine_.house();
  for (const config::Adapter& adapter : house.adapters) {
    input::Report report;
    std::ranges::copy_if(devices, std::back_inserter(report.readings),
                         [&](const Reading& each) { return each.id.starts_with(adapter.name + '>'); });
    play(report);
    play(input::Link{adapter.name, true});
  }
}

void World::start(const std::vector<engine::Record>& saved) {
  release(engine_.start(now_, saved));
  drain();
}

void World::deliver(const engine::Command& command, const std::string& id) {
  enqueue(driver::echo_of(id, command.setting, stepped().facts(command.entity).value));
}

void World::deliver(const engine::Outgoing& outgoing) {
  if (outgoing.ticket != 0) enqueue(input::Result{outgoing.ticket});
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
  reading.by = config::Actor::person;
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
  if (move.kind != Move::Kind::wait) return play(input_for(move)).ok();
  const Millis duration = move.duration > 0 ? move.duration : time_to_deadline().value_or(0);
  wait(duration);
  return duration > 0;
}

void World::restart() {
  const engine::HouseView& view = engine_.core();
  std::vector<Reading> devices;
  for (const engine::EntityId id : cone_->entities) {
    if (!view.spec(id).is_virtual() && !view.facts(id).value.is_unknown())
      devices.push_back({view.spec(id).id, Reading::Kind::sync, view.facts(id).current(), view.facts(id).attributes});
  }
  std::vector<engine::Record> saved = engine_.snapshot();
  std::erase_if(saved, [](const engine::Record& record) { return record.transient; });
  engine_ = engine::Engine{view.shared_house(), kAsInScenarios};
  start(saved);
  connect(devices);
}

void World::wait(Millis duration) {
  for (const Millis end = now_.steady + duration; now_.steady < end && !is_broken_;) {
    const Millis passed = std::max<Millis>(std::min(engine_.wake_at().value_or(end), end) - now_.steady, 1);
    now_.wall += passed;
    now_.steady += passed;
    play(input::Tick{});
  }
}

std::optional<Millis> World::time_to_deadline() const {
  const Millis wall = stepped().now().wall;
  Millis next = stepped().next_timer(*cone_);
  for (const config::Schedule& window : cone_->windows) next = std::min(next, next_edge(window, wall));
  return next == engine::kNever ? std::nullopt : std::optional{std::max<Millis>(next - wall, 1)};
}

}  // namespace lamplighter::rehearse
