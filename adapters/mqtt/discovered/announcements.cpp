#include "adapters/mqtt/discovered/announcements.hpp"

#include <algorithm>

#include "adapters/mqtt/discovered/announced_device.hpp"
#include "expr/text/unicode.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

constexpr std::size_t kMostAnnouncements = 20'000;
constexpr std::size_t kLargestAnnouncement = 1U << 20U;

/// From the topic, since a device's name may change and its `unique_id` need not be unique.
std::string id_of(const std::string& component, std::string_view path) {
  std::string name = expr::to_lower(path);
  std::ranges::replace_if(name, [](char byte) { return byte > 0 && expr::digit_value(byte) >= 36; }, '_');
  return (component == "device_automation" ? "event" : component) + '.' + name;
}

}  // namespace

std::vector<std::string> Announcements::filters() const {
  if (!is_on()) return {};
  return {prefix_ + "/+/+/config", prefix_ + "/+/+/+/config"};
}

bool Announcements::hear(Delivery& delivery) {
  const auto& [topic, payload, retained] = delivery.message;
  if (!is_on() || !topic.ends_with("/config") ||
      std::ranges::none_of(filters(),
                           [&topic = topic](const std::string& each) { return config::topic_matches(each, topic); }))
    return false;
  if (payload.size() > kLargestAnnouncement) throw expr::Error{"an announcement of more than 1 MiB was dropped"};
  std::vector<Entity> entities =
      payload.empty() ? std::vector<Entity>{} : entities_in(topic, Settings{delivery.object()});
  if (entities.empty()) return by_topic_.erase(topic) > 0;
  if (by_topic_.size() >= kMostAnnouncements && !by_topic_.contains(topic))
    throw expr::Error{"20,000 devices have announced themselves already"};
  by_topic_[topic] = std::move(entities);
  return true;
}

std::vector<Announcements::Entity> Announcements::entities_in(const std::string& topic, const Settings& whole) const {
  const std::string origin = Settings{whole["origin"]}.text("name");
  const bool is_zigbee =
      origin == "Zigbee2MQTT" || text_of(Settings{whole["device"]}["identifiers"]).starts_with("zigbee2mqtt_");
  if (origin == "Lamplighter" || (is_zigbee && has_zigbee_bridge_) || whole.flag("migrate_discovery")) return {};
  std::string path = topic.substr(prefix_.size() + 1, topic.rfind('/') - prefix_.size() - 1);
  const std::string component = path.substr(0, path.find('/'));
  path.erase(0, component.size() + 1);
  std::vector<Entity> entities;
  const auto add = [&](const std::string& platform, const std::string& name, const Settings& settings) {
    if (is_known_component(platform)) entities.push_back({id_of(platform, name), platform, settings});
  };
  if (component != "device") {
    if (!whole.all().members().empty()) add(component, path, whole);
    return entities;
  }
  expr::Items devices = whole.list("child_devices");
  devices.push_back(whole.all());
  for (const Value& device : devices) {
    const Value components = Settings{device}["components"];
    for (const auto& [name, given] : components.members()) {
      // One that has nothing but its platform has been removed.
      if (given.members().size() > 1)
        add(Settings{given}.text("platform"), path + '/' + text_of(name), Settings{given}.with(whole));
    }
  }
  return entities;
}

std::vector<Listed> Announcements::list(const std::vector<std::string>& named) const {
  std::vector<Listed> listed;
  for (const auto& [topic, entities] : by_topic_) {
    for (const Entity& each : entities) {
      if (each.settings.flag("enabled_by_default", true) || std::ranges::count(named, each.id) > 0)
        listed.push_back(
            {each.id, each.settings.all(), [&each] { return make_announced_device(each.component, each.settings); }});
    }
  }
  return listed;
}

}  // namespace lamplighter::adapters::mqtt
