#include "adapters/simulated/simulated.hpp"

#include "expr/freeze.hpp"

namespace lamplighter::adapters {

using engine::Reading;

void SimulatedHub::attach() {
  const engine::HouseView& view = port_.view();
  for (engine::EntityId id = 0; id < view.house().entities.size(); ++id) {
    const config::Entity& entity = view.house().entities[id];
    const Value& initial = entity.settings["initial"];
    if (entity.is_virtual() || view.house().adapters[entity.adapter].name != name_ || initial.is_null()) continue;
    const std::string native{entity.native_id()};
    if (!devices_[native].state.is_null()) continue;
    // Nothing else remembers a simulated device, so it goes on from what the engine saved.
    const engine::Facts& saved = view.facts(id);
    if (saved.value.is_unknown()) {
      change(native, config::to_setting(*entity.domain, false, initial), Reading::Kind::sync);
    } else {
      devices_[native] = {saved.value, saved.attributes};
    }
  }
  if (!linked_) return;
  engine::input::Report report;
  for (const auto& [id, device] : devices_) {
    if (device.state.is_null() && device.attributes.is_null()) continue;
    report.readings.push_back({name_ + '>' + id, device.retained ? Reading::Kind::retained : Reading::Kind::sync,
                               device.state, device.attributes});
  }
  port_.submit(std::move(report));
  port_.submit(engine::input::Link{name_, true});
}

Reading SimulatedHub::change(const std::string& id, const Value& setting, Reading::Kind kind) {
  Device& device = devices_[id];
  Value changed = Value::object();
  Value all = device.attributes.is_null() ? Value::object() : expr::working_copy(device.attributes);
  for (const auto& [key, value] : setting.members()) {
    if (key.as_text() == "state") continue;
    changed.as_object().set(key, value);
    all.as_object().set(key, value);
  }
  if (!all.members().empty()) device.attributes = expr::freeze(std::move(all));
  if (!setting["state"].is_null()) device.state = setting["state"];
  // A device that reports only attributes is there all the same.
  if (device.state.is_null() || (device.state.is_unknown() && setting["state"].is_null())) device.state = true;
  device.retained = kind == Reading::Kind::retained;
  Reading reading{name_ + '>' + id, kind, device.state, expr::freeze(std::move(changed))};
  if (kind == Reading::Kind::removed) devices_.erase(id);
  return reading;
}

void SimulatedHub::command(const std::string& id, const Value& setting) {
  const Behaviour behaviour = devices_[id].behaviour;
  if (behaviour.deaf || !linked_) return;
  const auto obey = [this, id, setting] {
    if (devices_[id].state.is_unknown()) return;
    Reading reading = change(id, setting, Reading::Kind::live);
    if (linked_) port_.submit(engine::input::Report{{std::move(reading)}});
  };
  if (behaviour.delay > 0 && later_) {
    later_(behaviour.delay, obey);
  } else {
    obey();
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
  return {{.type = "simulated",
           .device_keys = {{"initial", config::Is::value,
                            "Its first state, or a map of attributes. Without this it is unavailable."}},
           .carries_messages = true,
           .check_device =
               [](const Value& /*settings*/, const config::Entity& device) {
                 if (!device.settings["initial"].is_null())
                   config::to_setting(*device.domain, false, device.settings["initial"]);
               }},
          [](const config::Adapter& settings, Port& port, net::Loop& /*loop*/) {
            return std::make_unique<SimulatedHub>(settings.name, port);
          }};
}

}  // namespace lamplighter::adapters
