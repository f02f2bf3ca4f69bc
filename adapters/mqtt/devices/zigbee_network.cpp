// Which entities the bridge's devices, groups and scenes make.

#include <algorithm>
#include <array>
#include <set>

#include "adapters/mqtt/devices/zigbee.hpp"
#include "adapters/mqtt/filters.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

/// What a device that only measures is for, most telling first.
constexpr auto kMeasurements = std::to_array<std::string_view>(
    {"co2", "soil_moisture", "temperature", "illuminance_lux", "illuminance", "humidity", "pressure", "power"});

/// These always get an entity, so that no pack that looks for them misses one.
constexpr auto kHazards = std::to_array<std::string_view>({"leak", "smoke", "co", "gas"});

/// By what follows the device's name in their ids.
using Mains = std::vector<std::pair<std::string, Value>>;

bool has_features(const Value& expose) { return expose["property"].is_null() && expose["features"].is_array(); }

/// A thermostat exposes its window detection, its child lock and the like as switches and locks.
bool is_an_option(const Value& expose) {
  if ((!is_text(expose["type"], "switch") && !is_text(expose["type"], "lock")) || expose["features"].items().empty())
    return false;
  const std::string property = text_of(expose["features"].items().front()["property"]);
  return expose["endpoint"].is_null() && !property.starts_with("state") && !property.starts_with("switch");
}

/// Some shutters are not listed as covers.
bool is_a_motor(const Value& state) {
  const auto is_order = [](const Value& word) {
    const std::string lower = expr::to_lower(text_of(word));
    return lower == "open" || lower == "close";
  };
  return allows(state, kSettable) && std::ranges::count_if(state["values"].items(), is_order) == 2;
}

Value with(const Value& object, std::string_view name, Value value) {
  return Attributes{object}.add(name, std::move(value)).take();
}

Mains scenes_in(const Value& scenes) {
  Mains parts;
  for (const Value& scene : scenes.items()) {
    if (scene["id"].is_number()) parts.emplace_back("/scene/" + text_of(scene["name"]), with(scene, "type", "scene"));
  }
  return parts;
}

class DeviceParts {
 public:
  DeviceParts(const Value& device, std::vector<std::string> groups)
      : name_{text_of(device["friendly_name"])},
        address_{text_of(device["ieee_address"])},
        description_{expr::to_lower(text_of(device["definition"]["description"]))},
        groups_{std::move(groups)},
        model_{Attributes{}
                   .add("vendor", device["definition"]["vendor"])
                   .add("model", device["definition"]["model"])
                   .take()} {
    const expr::Items& exposes = device["definition"]["exposes"].items();
    has_several_ = std::ranges::count_if(exposes, has_features) > 1;
    const bool has_own =
        std::ranges::any_of(exposes, [](const Value& each) { return has_features(each) && !is_an_option(each); });
    for (const Value& expose : exposes) {
      if (has_features(expose) && has_own && is_an_option(expose)) {
        const Value& feature = expose["features"].items().front();
        properties_.push_back(with(feature, "name", feature["property"]));
      } else if (has_features(expose)) {
        mains_.push_back(expose);
      } else if (expose["property"].is_string()) {
        properties_.push_back(expose);
      }
    }
    // Its switch or its light is the lesser part of a thermostat.
    std::ranges::stable_sort(mains_, {}, [](const Value& each) {
      return is_text(each["type"], "climate") ? 0 : is_text(each["type"], "switch") ? 2 : 1;
    });
    if (const Value* state = property("state"); mains_.empty() && state != nullptr && is_a_motor(*state))
      mains_.push_back(expr::freeze(Value::object({{"type", "cover"}, {"features", Value::array({*state})}})));
    detectors_ = zigbee_detectors(properties_, description_);
    for (const auto& [number, endpoint] : device["endpoints"].members())
      std::ranges::move(scenes_in(endpoint["scenes"]), std::back_inserter(scenes_));
  }

  void add_to(std::vector<ZigbeePart>& parts, const std::vector<std::string>& named) const {
    const Mains own = usual_parts();
    for (const auto& [suffix, main] : own) parts.push_back(part(name_ + suffix, main));
    for (const std::string& id : named) {
      const std::string& start = id.starts_with(name_) ? name_ : address_;
      if (start.empty() || !id.starts_with(start)) continue;
      const std::string suffix = id.substr(start.size());
      const auto usual = std::ranges::find(own, suffix, &Mains::value_type::first);
      const auto typed =
          std::ranges::find(mains_, suffix, [](const Value& each) { return '/' + text_of(each["type"]); });
      if (usual != own.end()) {
        if (&start == &address_) parts.push_back(part(id, usual->second));
      } else if (const Value* main = suffix.starts_with('/') ? property(suffix.substr(1)) : nullptr) {
        parts.push_back(part(id, *main));
      } else if (typed != mains_.end()) {
        parts.push_back(part(id, *typed));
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

  [[nodiscard]] const Value* first_of(std::span<const std::string_view> names) const {
    const auto found = std::ranges::find_if(names, [&](std::string_view name) { return property(name) != nullptr; });
    return found == names.end() ? nullptr : property(*found);
  }

  [[nodiscard]] const Value* switch_among(std::initializer_list<std::string_view> names) const {
    const auto* found = std::ranges::find_if(names, [&](std::string_view name) {
      const Value* each = property(name);
      return each != nullptr && allows(*each, kSettable) && is_text((*each)["type"], "binary") &&
             !(*each)["value_off"].is_null();
    });
    return found == names.end() ? nullptr : property(*found);
  }

  [[nodiscard]] const Value* siren() const {
    if (const Value* warning = property("warning"); warning != nullptr && allows(*warning, kSettable)) return warning;
    const bool sounds = description_.find("siren") != std::string::npos || description_.ends_with("alarm");
    return sounds ? switch_among({"alarm", "alarm_switch", "siren_on"}) : nullptr;
  }

  /// For a device without a light, switch or the like.
  [[nodiscard]] const Value* chief_property() const {
    if (!detectors_.empty()) return &detectors_.front().expose;
    for (const Value* found :
         {property("action"), siren(), switch_among({"state"}), first_of(kMeasurements), property("alarm_1")}) {
      if (found != nullptr) return found;
    }
    const auto is_plain = [](const Value& each) { return each["features"].is_null() && allows(each, kPublished); };
    auto found = std::ranges::find_if(properties_,
                                      [&](const Value& each) { return is_plain(each) && each["category"].is_null(); });
    if (found == properties_.end()) found = std::ranges::find_if(properties_, is_plain);
    return found == properties_.end() ? nullptr : &*found;
  }

  [[nodiscard]] Mains usual_parts() const {
    Mains parts;
    for (const Value& main : mains_) {
      std::string suffix = has_several_ && main["endpoint"].is_string() ? '/' + text_of(main["endpoint"]) : "";
      if (std::ranges::find(parts, suffix, &Mains::value_type::first) != parts.end())
        suffix += '/' + text_of(main["type"]);
      parts.emplace_back(suffix, main);
    }
    const Value* chief = mains_.empty() ? chief_property() : nullptr;
    if (chief != nullptr) parts.emplace_back("", *chief);
    std::vector others{property("action"), siren()};
    for (const auto& [device_class, expose] : detectors_) {
      if (std::ranges::count(kHazards, device_class) > 0) others.push_back(&expose);
    }
    for (const Value* other : others) {
      if (other != nullptr && other != chief) parts.emplace_back('/' + text_of((*other)["name"]), *other);
    }
    parts.insert(parts.end(), scenes_.begin(), scenes_.end());
    return parts;
  }

  [[nodiscard]] ZigbeePart part(std::string id, const Value& main) const {
    expr::Items others;
    for (const Value& each : properties_) {
      if (each["endpoint"].is_null() || same_data(each["endpoint"], main["endpoint"])) others.push_back(each);
    }
    ZigbeePart part{std::move(id), name_, main, expr::freeze(Value::array(std::move(others))), model_, groups_};
    if (siren() != nullptr && same_data(*siren(), main)) part.model = with(model_, "class", "siren");
    for (const auto& [device_class, expose] : detectors_) {
      if (!same_data(expose["property"], main["property"])) continue;
      part.main = expose;
      part.model = with(model_, "class", device_class);
    }
    return part;
  }

  std::string name_;
  std::string address_;
  std::string description_;
  std::vector<std::string> groups_;
  Value model_;
  bool has_several_ = false;
  std::vector<Value> mains_;
  std::vector<Value> properties_;
  std::vector<ZigbeeDetector> detectors_;
  Mains scenes_;
};

/// A group exposes nothing. It can do what any of its members of the foremost type can.
Value main_of_group(const std::vector<Value>& members) {
  for (const char* type : {"light", "switch", "cover", "lock"}) {
    expr::Items features;
    for (const Value& member : members) {
      for (const Value& expose : member["definition"]["exposes"].items()) {
        if (!is_text(expose["type"], type) || is_an_option(expose)) continue;
        for (const Value& feature : expose["features"].items()) {
          const std::string name = text_of(feature["name"]);
          if (std::ranges::none_of(features, [&](const Value& each) { return is_text(each["name"], name); }))
            features.push_back(with(feature, "property", name == "color_xy" || name == "color_hs" ? "color" : name));
        }
      }
    }
    if (!features.empty())
      return expr::freeze(Value::object({{"type", type}, {"features", Value::array(std::move(features))}}));
  }
  return {};
}

bool is_usable(const Value& listed) {
  const std::string name = text_of(listed["friendly_name"]);
  return !name.empty() && !has_wildcard(name) && !expr::to_truth(listed["disabled"]);
}

}  // namespace

std::vector<ZigbeePart> zigbee_parts(const Value& devices, const Value& groups, const std::vector<std::string>& named) {
  std::set<std::string> names;
  std::map<std::string, Value> by_address;
  for (const Value& device : devices.items()) {
    names.insert(text_of(device["friendly_name"]));
    by_address[text_of(device["ieee_address"])] = device;
  }
  std::vector<ZigbeePart> parts;
  std::map<std::string, std::vector<std::string>> groups_of;
  for (const Value& group : groups.items()) {
    if (!is_usable(group)) continue;
    ZigbeePart whole{
        .id = text_of(group["friendly_name"]), .friendly_name = text_of(group["friendly_name"]), .is_group = true};
    std::vector<Value> members;
    for (const Value& member : group["members"].items()) {
      const std::string address = text_of(member["ieee_address"]);
      whole.related.push_back(text_of(members.emplace_back(by_address[address])["friendly_name"]));
      groups_of[address].push_back(whole.id);
    }
    names.insert(whole.id);
    Mains mains = scenes_in(group["scenes"]);
    if (const Value main = main_of_group(members); !main.is_null()) mains.emplace_back("", main);
    for (const auto& [suffix, main] : mains) {
      parts.push_back(whole);
      parts.back().id += suffix;
      parts.back().main = main;
    }
  }
  // A name may have a slash in it, and then it is that device's, whatever another exposes.
  std::vector<std::string> other_ids = named;
  std::erase_if(other_ids, [&](const std::string& id) { return names.contains(id); });
  for (const Value& device : devices.items()) {
    if (is_usable(device)) DeviceParts{device, groups_of[text_of(device["ieee_address"])]}.add_to(parts, other_ids);
  }
  std::erase_if(parts, [&](const ZigbeePart& part) {
    return part.id == config::kHealth || (part.id != part.friendly_name && names.contains(part.id));
  });
  return parts;
}

}  // namespace lamplighter::adapters::mqtt
