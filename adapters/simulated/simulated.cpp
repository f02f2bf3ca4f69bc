#include "adapters/simulated/simulated.hpp"

#include <list>

#include "expr/freeze.hpp"
#include "net/loop.hpp"

namespace lamplighter::adapters {

namespace {

using engine::Reading;

Value merged(const Value& attributes, const Value& update) {
  if (update.members().empty()) return attributes;
  Value all = attributes.is_null() ? Value::object() : expr::working_copy(attributes);
  for (const auto& [key, value] : update.members()) all.as_object().set(key, value);
  return expr::freeze(std::move(all));
}

/// For a house that is run, whose devices take their time on the event loop.
class RunningHub final : public SimulatedHub {
 public:
  RunningHub(const std::string& name, Port& port, net::Loop& loop)
      : SimulatedHub{name, port, [this, &loop](Millis delay, std::function<void()> action) {
                       const auto timer = timers_.emplace(timers_.end(), loop);
                       timer->start(std::chrono::milliseconds{delay}, [this, timer, action = std::move(action)] {
                         action();
                         timers_.erase(timer);
                       });
                     }} {}

 private:
  std::list<net::Timer> timers_;
};

}  // namespace

void SimulatedHub::attach() {
  const engine::HouseView& view = port_.view();
  for (engine::EntityId id = 0; id < view.house().entities.size(); ++id) {
    const config::Entity& entity = view.house().entities[id];
    const Value& initial = entity.settings["initial"];
    if (entity.is_virtual() || view.house().adapters[entity.adapter].name != name_) continue;
    const std::string native{entity.native_id()};
    // Nobody has said yet what an edited condition or template comes to.
    if (const std::uint64_t earlier =
            entity.formula_hash != 0 ? std::exchange(formulas_[native], entity.formula_hash) : 0;
        earlier != 0 && earlier != entity.formula_hash)
      devices_.erase(native);
    const auto is_given = [&](const config::Key& key) { return !entity.settings[key.name].is_null(); };
    if (std::ranges::any_of(Habits::keys(), is_given)) set_habits(native, Habits::from(entity.settings));
    if (initial.is_null() || !devices_[native].state.is_null()) continue;
    // Nothing else remembers a simulated device, so it goes on from what the engine saved.
    const engine::Facts& saved = view.facts(id);
    if (saved.value.is_unknown()) {
      change(native, config::to_setting(*entity.domain, false, initial), Reading::Kind::sync);
    } else {
      devices_[native].state = saved.value;
      devices_[native].attributes = merged(saved.attributes, devices_[native].attributes);
    }
  }
  if (!linked_) return;
  engine::input::Report report;
  for (const auto& [id, device] : devices_) {
    if (device.state.is_null() && device.attributes.is_null()) continue;
    report.readings.push_back({name_ + '>' + id, device.retained ? Reading::Kind::retained : Reading::Kind::sync,
                               device.state, device.attributes, std::nullopt, device.is_stateless});
  }
  port_.submit(std::move(report));
  port_.submit(engine::input::Link{name_, true});
}

Reading SimulatedHub::change(const std::string& id, const Value& setting, Reading::Kind kind) {
  Device& device = devices_[id];
  Value changed = setting.is_null() ? Value::object() : expr::working_copy(setting);
  for (const char* key : {"state", "by", "reachable"}) changed.as_object().erase(key);
  // The hub's word went with the state before this one.
  if (setting["state"].is_bool() && setting["hub_state"].is_null() && !device.attributes["hub_state"].is_null()) {
    for (const char* key : {"hub_state", "jammed", "moving"}) changed.as_object().set(key, setting[key]);
  }
  changed = expr::freeze(std::move(changed));
  device.attributes = merged(device.attributes, changed);
  device.is_stateless = expr::to_truth(setting["reachable"]);
  if (!setting["state"].is_null()) device.state = setting["state"];
  // A device that reports only attributes is there all the same.
  if (device.state.is_null() || (device.state.is_unknown() && setting["state"].is_null())) device.state = true;
  device.retained = kind == Reading::Kind::retained;
  Reading reading{name_ + '>' + id, kind, device.state, std::move(changed), std::nullopt, device.is_stateless};
  if (!setting["by"].is_null()) reading.by = config::actor_named(expr::to_text(setting["by"]));
  if (kind == Reading::Kind::removed) devices_.erase(id);
  return reading;
}

void SimulatedHub::set_habits(const std::string& id, Habits habits) {
  Device& device = devices_[id];
  const Value travel = habits.travel();
  device.habits = std::move(habits);
  if (travel.is_null() || same_data(device.attributes["travel"], travel)) return;
  const Value told = expr::freeze(Value::object({{"travel", travel}}));
  device.attributes = merged(device.attributes, told);
  if (linked_) port_.submit(engine::input::Report{{{name_ + '>' + id, Reading::Kind::sync, {}, told}}});
}

void SimulatedHub::command(const std::string& id, const Value& setting) {
  if (!linked_) return;
  Device& device = devices_[id];
  if (!device.habits.error.empty())
    return port_.submit(engine::input::Failure{name_ + '>' + id, setting, device.habits.error});
  const std::uint64_t number = ++device.commands;
  if (expr::to_truth(setting["stop"])) return;
  const Value present = merged(device.attributes, expr::freeze(Value::object({{"state", device.state}})));
  for (const auto& [delay, report] : device.habits.course(present, setting)) {
    const auto obey = [this, id, number, report = report] {
      const Device& own = devices_[id];
      if ((own.state.is_unknown() && !own.is_stateless) || (own.habits.ramp > 0 && own.commands != number)) return;
      Reading reading = change(id, report, Reading::Kind::live);
      if (linked_) port_.submit(engine::input::Report{{std::move(reading)}});
    };
    delay > 0 && later_ ? later_(delay, obey) : obey();
  }
}

void SimulatedHub::send(const engine::Outgoing& /*outgoing*/, OnSent done) {
  done({}, linked_ ? "" : name_ + " is not connected");
}

void SimulatedHub::set_link(bool up) {
  linked_ = up;
  if (up) {
    attach();
  } else {
    port_.submit(engine::input::Link{name_, false});
  }
}

AdapterType simulated_type() {
  std::vector<config::Key> device_keys{
      {"initial", config::Is::value, "Its first state, or a map of attributes. Without this it is unavailable."}};
  std::ranges::copy(Habits::keys(), std::back_inserter(device_keys));
  return {{.type = "simulated",
           .device_keys = std::move(device_keys),
           .carries_messages = true,
           .check_device =
               [](const Value& /*settings*/, const config::Entity& device) {
                 if (!device.settings["initial"].is_null())
                   config::to_setting(*device.domain, false, device.settings["initial"]);
               }},
          [](const config::Adapter& settings, Port& port, net::Loop& loop) {
            return std::make_unique<RunningHub>(settings.name, port, loop);
          }};
}

}  // namespace lamplighter::adapters
