#include "adapters/vera/hub.hpp"

#include <algorithm>

#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::vera {
namespace {

using engine::Reading;

constexpr std::string_view kScene = "scene_";
constexpr const char* kHouseMode = "housemode";

int whole_number(const Value& value) { return expr::to_int32(expr::to_number(number_of(value))); }
bool is_set(const Value& value) { return value.is_bool() ? value.as_bool() : whole_number(value) != 0; }

Action gateway_action(const char* name, net::Pairs arguments) {
  return {"0", standard_service("HomeAutomationGateway1"), name, std::move(arguments)};
}

}  // namespace

void Hub::take_directory(const Value& reply) {
  std::map<std::string, std::string> rooms;
  for (const Value& room : reply["rooms"].items()) rooms[text_of(room["id"])] = text_of(room["name"]);
  degrees_ = is_text(reply["TemperatureFormat"], "F") ? "°F" : "°C";
  if (mode_.empty()) mode_ = text_of(reply["Mode"]);
  auto devices = std::exchange(devices_, {});
  for (const Value& row : reply["devices"].items()) {
    const std::string id = text_of(number_of(row["id"]));
    if (id.empty()) continue;
    Device& device = devices_[id] = {text_of(row["name"]),
                                     rooms[text_of(row["room"])],
                                     whole_number(row["category_num"]),
                                     whole_number(row["subcategory_num"]),
                                     text_of(row["device_type"]),
                                     std::move(devices[id].services)};
    for (const Value& state : row["states"].items())
      device.services[text_of(state["service"])].try_emplace(text_of(state["variable"]), text_of(state["value"]));
  }
  auto scenes = std::exchange(scenes_, {});
  for (const Value& row : reply["scenes"].items()) {
    const std::string id = std::string{kScene} + text_of(row["id"]);
    scenes_[id] = {text_of(row["name"]), rooms[text_of(row["room"])], scenes[id].active};
  }
}

bool Hub::merge(Device& device, const Value& states) {
  const std::string pressed_at{device.variable("SceneController1", "LastSceneTime")};
  const std::string button{device.variable("SceneController1", "sl_SceneActivated")};
  bool lists_button = false;
  for (const Value& state : states.items()) {
    if (!state["service"].is_string() || !state["variable"].is_string()) continue;
    device.services[text_of(state["service"])][text_of(state["variable"])] = text_of(state["value"]);
    lists_button |= is_text(state["variable"], "sl_SceneActivated");
  }
  if (kind_of(device) != Kind::keypad || device.variable("SceneController1", "sl_SceneActivated").empty()) return false;
  // One that keeps no time of its last press shows a second only by writing its variable again.
  const std::string_view now = device.variable("SceneController1", "LastSceneTime");
  return device.variable("SceneController1", "sl_SceneActivated") != button ||
         (now.empty() ? lists_button : now != pressed_at);
}

std::vector<Reading> Hub::take_status(const Value& reply, bool whole) {
  std::vector<Reading> readings;
  for (const Value& row : reply["devices"].items()) {
    const auto device = devices_.find(text_of(number_of(row["id"])));
    if (device == devices_.end()) continue;
    const bool is_pressed = merge(device->second, row["states"]);
    if (!whole)
      show(device->first, Reading::Kind::live, is_pressed || lists_measurement(device->second, row["states"]),
           readings);
  }
  for (const Value& row : reply["scenes"].items()) {
    const auto scene = scenes_.find(std::string{kScene} + text_of(row["id"]));
    if (scene == scenes_.end() || row["active"].is_null()) continue;
    scene->second.active = is_set(row["active"]);
    if (!whole) show(scene->first, Reading::Kind::sync, false, readings);
  }
  if (!text_of(reply["Mode"]).empty()) mode_ = text_of(reply["Mode"]);
  if (!whole) show(kHouseMode, Reading::Kind::live, false, readings);
  return readings;
}

std::vector<Reading> Hub::survey(bool everything) {
  std::vector<Reading> readings;
  for (const auto& [id, device] : devices_) show(id, Reading::Kind::sync, everything, readings);
  for (const auto& [id, scene] : scenes_) show(id, Reading::Kind::sync, everything, readings);
  show(kHouseMode, Reading::Kind::sync, everything, readings);
  std::erase_if(shown_, [&](const auto& each) {
    if (!has(each.first)) readings.push_back({each.first, Reading::Kind::removed});
    return !has(each.first);
  });
  return readings;
}

Hub::Shown Hub::present(const std::string& id) const {
  if (const auto device = devices_.find(id); device != devices_.end()) {
    Description description = describe(device->second, degrees_);
    return {std::move(description.state), std::move(description.attributes), raw_of(device->second),
            description.is_reachable};
  }
  Attributes flat;
  if (id == kHouseMode)
    return {or_unknown(our_word(kHouseModes, mode_)),
            flat.add("name", "House mode").add("class", "select").add("options", our_words(kHouseModes)).take()};
  const Scene& scene = scenes_.at(id);
  if (!scene.area.empty()) flat.add("area", scene.area);
  return {false, flat.add("name", scene.name).add("class", "scene").add("active", scene.active).take()};
}

void Hub::show(const std::string& id, Reading::Kind kind, bool must, std::vector<Reading>& readings) {
  const Shown now = present(id);
  const Shown before = std::exchange(shown_[id], now);
  const bool differs = !same_data(before.state, now.state) || !same_data(before.attributes, now.attributes);
  if (!must && !differs && same_data(before.raw, now.raw)) return;
  // Coming back is no report, and nor is a change in what only `raw` shows. A new sensor's first word is one.
  const bool is_first = now.state.is_bool() && !before.raw.is_null() &&
                        before.raw["SecuritySensor1"]["Tripped"].is_null() &&
                        !now.raw["SecuritySensor1"]["Tripped"].is_null();
  const bool is_report =
      is_text(now.attributes["class"], "button") ? must : (differs || must) && (!before.state.is_absent() || is_first);
  Attributes attributes{now.attributes};
  for (const char* name : {"guessed", "void", "area", "read_only"}) attributes.put(name, now.attributes[name]);
  readings.push_back({id, is_report ? kind : Reading::Kind::sync, now.state,
                      attributes.remove_rest_of(before.attributes).add("raw", now.raw).take(), std::nullopt,
                      now.is_reachable});
}

bool Hub::has(std::string_view id) const { return id == kHouseMode || devices_.contains(id) || scenes_.contains(id); }

std::vector<Action> Hub::actions_for(const std::string& id, const Value& setting) const {
  // It answers OK for a scene that it does not have.
  if (!has(id)) throw expr::Error{"the hub has no such device"};
  if (id == kHouseMode)
    return {gateway_action("SetHouseMode", {{"Mode", their_word(kHouseModes, setting["state"])}, {"Now", "1"}})};
  if (!id.starts_with(kScene)) return vera::actions_for(id, devices_.at(id), setting);
  if (!expr::to_truth(setting["state"])) return {};
  return {gateway_action("RunScene", {{"SceneNum", id.substr(kScene.size())}})};
}

std::vector<Action> Hub::actions_for_call(const std::string& service, const Value& ids, const Value& data) const {
  const std::size_t mark = service.find_last_of("/.");
  if (mark == std::string::npos || mark == 0 || mark + 1 == service.size())
    throw expr::Error{expr::in_quotes(service) + " is not a service and action like SwitchPower1/SetTarget"};
  Action model{"0", service.substr(0, mark), service.substr(mark + 1)};
  for (const auto& [key, value] : data.members()) {
    const std::string name = expr::to_lower(key.as_text());
    if (name == "id" || name == "action" || name == "serviceid" || name == "devicenum" || name == "output_format")
      throw expr::Error{expr::describe(key) + " cannot name an argument"};
    model.arguments.emplace_back(key.as_text(), value.is_bool()        ? (value.as_bool() ? "1" : "0")
                                                : value.is_container() ? expr::to_json(value)
                                                                       : text_of(value));
  }
  std::vector<Action> actions;
  for (const Value& id : ids.is_null() ? expr::Items{Value{"0"}} : ids.items()) {
    const auto device = devices_.find(id.as_text());
    if (device == devices_.end() && !ids.is_null()) throw expr::Error{"the hub has no device " + expr::describe(id)};
    Action& action = actions.emplace_back(model);
    action.device = id.as_text();
    if (model.service.find(':') != std::string::npos) continue;
    action.service = standard_service(model.service);
    if (action.service.empty() && device != devices_.end()) {
      for (const auto& [own, variables] : device->second.services) {
        if (short_name(own) == model.service) action.service = own;
      }
    }
    if (action.service.empty())
      throw expr::Error{"the service " + expr::in_quotes(model.service) +
                        " needs its whole id, like urn:upnp-org:serviceId:SwitchPower1"};
  }
  return actions;
}

}  // namespace lamplighter::adapters::vera
