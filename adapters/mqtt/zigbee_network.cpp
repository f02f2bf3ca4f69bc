#include <algorithm>
#include <array>
#include <set>

#include "adapters/mqtt/filters.hpp"
#include "adapters/mqtt/zigbee.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

/// What a device without a light, switch or the like is for, most telling first.
constexpr auto kChiefProperties = std::to_array<std::string_view>(
    {"occupancy", "presence", "contact", "water_leak", "smoke", "carbon_monoxide", "gas", "vibration", "action", "co2",
     "soil_moisture", "temperature", "illuminance_lux", "illuminance", "humidity", "pressure", "power"});

bool is_group(const Value& expose) { return expose["property"].is_null() && expose["features"].is_array(); }

class DeviceParts {
 public:
  explicit DeviceParts(const Value& device)
      : name_{text_of(device["friendly_name"])},
        address_{text_of(device["ieee_address"])},
        model_{Attributes{}
                   .add("vendor", device["definition"]["vendor"])
                   .add("model", device["definition"]["model"])
                   .take()} {
    for (const Value& expose : device["definition"]["exposes"].items()) {
      if (is_group(expose)) {
        groups_.push_back(expose);
      } else if (expose["property"].is_string()) {
        properties_.push_back(expose);
      }
    }
  }

  void add_to(std::vector<ZigbeePart>& parts, const std::vector<std::string>& named) const {
    const std::vector<std::pair<std::string, Value>> own = usual_parts();
    for (const auto& [suffix, main] : own) parts.push_back(part(name_ + suffix, main));
    for (const std::string& id : named) {
      const std::string& start = id.starts_with(name_) ? name_ : address_;
      if (start.empty() || !id.starts_with(start)) continue;
      const std::string suffix = id.substr(start.size());
      const auto usual = std::ranges::find(own, suffix, &std::pair<std::string, Value>::first);
      if (usual != own.end()) {
        if (&start == &address_) parts.push_back(part(id, usual->second));
      } else if (const Value* main = suffix.starts_with('/') ? property(suffix.substr(1)) : nullptr) {
        parts.push_back(part(id, *main));
      }
    }
  }

 private:
  [[nodiscard]] const Value* property(std::string_view name) const {
    for (const char* key : {"name", "property"}) {
      const auto found = std::ranges::find_if(properties_, [&](const Value& each) {
        return is_text(each[key], name) && (each["endpoint"].is_null() || is_text(each["property"], name));
      });
      if (found != properties_.end()) return &*found;
    }
    return nullptr;
  }

  [[nodiscard]] const Value* chief_property() const {
    for (const std::string_view name : kChiefProperties) {
      if (const Value* found = property(name)) return found;
    }
    const auto is_plain = [](const Value& each) {
      return each["features"].is_null() && (expr::to_int32(expr::to_number(each["access"])) & 1) != 0;
    };
    auto found = std::ranges::find_if(properties_,
                                      [&](const Value& each) { return is_plain(each) && each["category"].is_null(); });
    if (found == properties_.end()) found = std::ranges::find_if(properties_, is_plain);
    return found == properties_.end() ? nullptr : &*found;
  }

  /// By what follows the device's name in their ids.
  [[nodiscard]] std::vector<std::pair<std::string, Value>> usual_parts() const {
    std::vector<std::pair<std::string, Value>> parts;
    for (const Value& group : groups_) {
      std::string suffix = groups_.size() > 1 && group["endpoint"].is_string() ? '/' + text_of(group["endpoint"]) : "";
      if (std::ranges::find(parts, suffix, &std::pair<std::string, Value>::first) != parts.end())
        suffix += '/' + text_of(group["type"]);
      parts.emplace_back(suffix, group);
    }
    const Value* chief = groups_.empty() ? chief_property() : nullptr;
    if (chief != nullptr) parts.emplace_back("", *chief);
    if (const Value* action = property("action"); action != nullptr && action != chief)
      parts.emplace_back("/action", *action);
    return parts;
  }

  [[nodiscard]] ZigbeePart part(std::string id, const Value& main) const {
    expr::Items others;
    for (const Value& each : properties_) {
      if (each["endpoint"].is_null() || same_data(each["endpoint"], main["endpoint"])) others.push_back(each);
    }
    return {std::move(id), name_, main, expr::freeze(Value::array(std::move(others))), model_};
  }

  std::string name_;
  std::string address_;
  Value model_;
  std::vector<Value> groups_;
  std::vector<Value> properties_;
};

}  // namespace

std::vector<ZigbeePart> zigbee_parts(const Value& devices, const std::vector<std::string>& named) {
  if (!devices.is_array()) throw expr::Error{"the payload is not a JSON list of devices: " + expr::describe(devices)};
  std::set<std::string> names;
  for (const Value& device : devices.items()) names.insert(text_of(device["friendly_name"]));
  // A name may have a slash in it, and then it is that device's, whatever another exposes.
  std::vector<std::string> other_ids = named;
  std::erase_if(other_ids, [&](const std::string& id) { return names.contains(id); });
  std::vector<ZigbeePart> parts;
  for (const Value& device : devices.items()) {
    const std::string name = text_of(device["friendly_name"]);
    if (!name.empty() && !has_wildcard(name) && !expr::to_truth(device["disabled"]))
      DeviceParts{device}.add_to(parts, other_ids);
  }
  std::erase_if(parts, [&](const ZigbeePart& part) {
    return part.id == config::kHealth || (part.id != part.friendly_name && names.contains(part.id));
  });
  return parts;
}

}  // namespace lamplighter::adapters::mqtt
