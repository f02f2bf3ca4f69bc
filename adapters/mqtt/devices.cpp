#include "adapters/mqtt/devices.hpp"

#include <algorithm>

#include "adapters/mqtt/filters.hpp"
#include "adapters/mqtt/zigbee.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

using engine::Now;
using engine::Reading;

/// After an outage or a restart, a sensor's last value stands if it is no older than this. Most
/// sensors that sleep call in every hour.
constexpr Millis kStillStands = 2 * expr::kHour;
constexpr Millis kAnswerTime = 5 * expr::kSecond;
constexpr std::size_t kMostZigbeeMessages = 20'000;
constexpr std::size_t kLargestZigbeeMessage = 16U << 10U;

}  // namespace

Devices::Devices(std::string adapter, std::string zigbee_base, Port& port, Reporter& reporter, Wire& wire)
    : adapter_{std::move(adapter)},
      zigbee_base_{std::move(zigbee_base)},
      port_{port},
      reporter_{reporter},
      wire_{wire} {}

bool Devices::define(const std::string& id, config::EntityKind kind, Value definition,
                     const std::function<std::unique_ptr<Device>()>& make, Now now) {
  auto& [key, entry] = *entries_.try_emplace(id).first;
  if (entry.device && entry.kind == kind && same_data(entry.definition, definition)) return false;
  by_topic_.clear();
  entry = {.id = key, .device = make(), .definition = std::move(definition), .kind = kind};
  entry.expire_after = expr::to_integer(expr::to_number(entry.definition["expire_after"]));
  entry.unreported.add_all(entry.device->traits.description);
  take_up_saved(entry, now);
  return true;
}

void Devices::take_up_saved(Entry& entry, Now now) const {
  const Device::Traits& traits = entry.device->traits;
  const engine::HouseView& view = port_.view();
  const engine::EntityId known = view.find_even_removed(adapter_ + '>' + std::string{entry.id});
  const engine::Facts* saved = known == engine::kNone ? nullptr : &view.facts(known);
  if (saved == nullptr || saved->value.is_unknown()) {
    entry.state = or_unknown(traits.initial);
    entry.heard_at = traits.initial.is_null() ? config::kLongAgo : now.steady;
    if (traits.takes_commands && !traits.initial.is_null() && entry.definition.is_object() &&
        entry.definition["initial"].is_null()) {
      entry.unreported.add("guessed", true);
    }
  } else {
    entry.known = saved->value;
    if (saved->available || traits.takes_commands || traits.is_button) entry.state = entry.known;
    entry.heard_at = now.steady - std::max<Millis>(now.wall - std::max(view.reported_at(known), saved->changed_at), 0);
  }
}

std::vector<std::string> Devices::attach(Now now) {
  const config::House& house = port_.engine().house();
  std::set<std::string> present;
  std::vector<std::string> topics;
  std::vector<Reading> readings;
  named_.clear();
  for (const config::Entity& entity : house.entities) {
    if (entity.is_virtual() || house.adapters[entity.adapter].name != adapter_) continue;
    const std::string id{entity.native_id()};
    const Value& settings = entity.settings;
    if (settings.members().empty()) {
      named_.push_back(id);
      continue;
    }
    present.insert(id);
    const auto make = [&] {
      return settings["tasmota"].is_string()  ? make_tasmota(entity)
             : settings["shelly"].is_string() ? make_shelly(entity)
                                              : make_topic_device(entity);
    };
    if (!define(id, entity.domain->kind, settings, make, now)) continue;
    const std::vector<std::string>& own = entries_[id].device->traits.topics;
    topics.insert(topics.end(), own.begin(), own.end());
    if (is_open_) introduce(entries_[id], now, readings);
  }
  std::erase_if(entries_, [&](const auto& each) { return !each.second.is_zigbee && !present.contains(each.first); });
  reporter_.report(std::move(readings));
  list_zigbee(now);
  return topics;
}

void Devices::list_zigbee(Now now) {
  std::set<std::string> listed;
  std::vector<Reading> readings;
  for (const ZigbeePart& part :
       zigbee_list_.is_null() ? std::vector<ZigbeePart>{} : zigbee_parts(zigbee_list_, named_)) {
    const auto other = entries_.find(part.id);
    if ((other != entries_.end() && !other->second.is_zigbee) || !listed.insert(part.id).second) continue;
    Value definition = expr::freeze(Value::array({part.friendly_name, part.main, part.others}));
    if (!define(
            part.id, config::EntityKind::other, std::move(definition),
            [&] { return make_zigbee_device(zigbee_base_, part); }, now))
      continue;
    Entry& entry = entries_[part.id];
    entry.is_zigbee = true;
    const bool was_open = std::exchange(is_open_, false);
    for (const std::string& topic : entry.device->traits.topics) {
      const auto heard = zigbee_messages_.find(topic);
      if (heard == zigbee_messages_.end()) continue;
      const Message old{topic, heard->second, true};
      Delivery delivery{old};
      tell(entry, delivery, now, readings);
    }
    is_open_ = was_open;
    if (is_open_) introduce(entry, now, readings);
  }
  std::erase_if(entries_, [&](const auto& each) {
    const bool is_gone = each.second.is_zigbee && !listed.contains(each.first);
    if (is_gone) readings.push_back({each.first, Reading::Kind::removed});
    return is_gone;
  });
  index();
  if (!is_open_) return;
  reporter_.report(std::move(readings));
  if (zigbee_base_.empty() || !zigbee_list_.is_null())
    reporter_.keep_only([&](std::string_view id) { return entries_.contains(id); });
}

void Devices::index() {
  by_topic_.clear();
  by_filter_.clear();
  expiries_.clear();
  for (auto& [id, entry] : entries_) {
    note_heard(entry, entry.heard_at);
    const std::vector<std::string>& topics = entry.device->traits.topics;
    for (const std::string_view topic : std::set<std::string_view>{topics.begin(), topics.end()}) {
      if (has_wildcard(topic)) {
        by_filter_.emplace_back(topic, &entry);
      } else {
        by_topic_[topic].push_back(&entry);
      }
    }
  }
}

std::vector<std::string> Devices::filters() const {
  std::vector<std::string> filters;
  if (!zigbee_base_.empty()) filters.push_back(zigbee_base_ + "/#");
  for (const auto& [topic, entries] : by_topic_) filters.emplace_back(topic);
  for (const auto& [filter, entry] : by_filter_) filters.push_back(filter);
  return filters;
}

void Devices::hear(const Message& message, Now now) {
  Delivery delivery{message};
  const std::string& topic = message.topic;
  if (!zigbee_base_.empty() && topic.starts_with(zigbee_base_ + '/')) {
    if (topic == zigbee_base_ + "/bridge/devices" && !message.payload.empty()) {
      if (!delivery.payload().is_array()) {
        reporter_.complain(topic, "the payload is not a JSON list of devices: " + expr::describe(delivery.payload()));
        return;
      }
      zigbee_list_ = delivery.payload();
      list_zigbee(now);
    } else if (message.payload.size() > kLargestZigbeeMessage || message.payload.empty()) {
      zigbee_messages_.erase(topic);
    } else if (zigbee_messages_.size() < kMostZigbeeMessages || zigbee_messages_.contains(topic)) {
      zigbee_messages_[topic] = message.payload;
    }
  }
  std::vector<Reading> readings;
  if (const auto found = by_topic_.find(topic); found != by_topic_.end()) {
    for (Entry* entry : found->second) tell(*entry, delivery, now, readings);
  }
  for (const auto& [filter, entry] : by_filter_) {
    if (config::topic_matches(filter, topic)) tell(*entry, delivery, now, readings);
  }
  reporter_.report(std::move(readings));
}

void Devices::tell(Entry& entry, Delivery& delivery, Now now, std::vector<Reading>& readings) {
  const Message& message = delivery.message;
  const Device::Traits& traits = entry.device->traits;
  // A new subscription plays old messages again, which are older than any that came live.
  if (message.retained && entry.has_spoken) return;
  delivery.is_answer = now.steady - entry.asked_at < kAnswerTime;
  News news;
  try {
    news = entry.device->hear(delivery);
  } catch (const expr::Error& error) {
    reporter_.complain(std::string{entry.id} + " on " + message.topic, error.what());
    return;
  }
  const bool was_offline = !entry.offline.empty();
  if (news.online.has_value()) std::erase(entry.offline, message.topic);
  if (news.online == false) entry.offline.push_back(message.topic);
  if (message.retained && traits.is_button) news.state = {};
  const bool speaks = news.is_report && !message.retained;
  if (speaks && !traits.is_relayed) entry.offline.clear();
  if (!news.state.is_null() || speaks) {
    // An old message that says what was known does not make the device any fresher.
    const bool is_known = message.retained && entry.expire_after > 0 && same_data(entry.known, news.state);
    if (!is_known) note_heard(entry, now.steady);
    entry.is_heard = true;
    entry.has_spoken |= !message.retained;
    if (!message.retained) entry.asked_at = config::kLongAgo;
  }
  const bool has_news =
      !news.state.is_null() || !news.attributes.empty() || speaks || was_offline != !entry.offline.empty();
  if (!news.state.is_absent()) entry.known = news.state;
  if (!news.state.is_null()) entry.state = std::move(news.state);
  if (entry.unreported.empty()) {
    entry.unreported = std::move(news.attributes);
  } else {
    entry.unreported.add_all(news.attributes.take());
  }
  if (!is_open_ || !has_news) return;
  if (was_offline && entry.offline.empty() && !speaks) ask(entry, now);
  if (entry.expire_after > 0 && entry.heard_at + entry.expire_after <= now.steady) entry.state = Value::unknown();
  const bool is_live = speaks && (traits.is_button || !delivery.is_answer);
  readings.push_back(reading_of(entry, message.retained ? Reading::Kind::retained
                                       : is_live        ? Reading::Kind::live
                                                        : Reading::Kind::sync));
}

Reading Devices::reading_of(Entry& entry, Reading::Kind kind) {
  return {std::string{entry.id}, kind, entry.offline.empty() ? entry.state : Value::unknown(), entry.unreported.take()};
}

void Devices::note_heard(Entry& entry, Millis at) {
  if (entry.expire_after > 0) {
    expiries_.erase({entry.heard_at + entry.expire_after, std::string{entry.id}});
    expiries_.emplace(at + entry.expire_after, entry.id);
  }
  entry.heard_at = at;
}

void Devices::ask(Entry& entry, Now now) {
  if (port_.is_survey() || entry.device->traits.questions.empty()) return;
  for (const Message& question : entry.device->traits.questions) wire_.publish(question);
  entry.asked_at = now.steady;
}

void Devices::introduce(Entry& entry, Now now, std::vector<Reading>& readings) {
  const Device::Traits& traits = entry.device->traits;
  const Millis age = now.steady - entry.heard_at;
  // What takes commands keeps its last state however old, since no command goes to an unknown device.
  const bool is_old = entry.expire_after > 0 ? age >= entry.expire_after
                                             : age > kStillStands && !traits.takes_commands && !traits.is_button;
  if (is_old) entry.state = Value::unknown();
  if (!entry.is_heard && entry.offline.empty()) ask(entry, now);
  readings.push_back(reading_of(entry, Reading::Kind::retained));
}

void Devices::open(Now now) {
  is_open_ = true;
  std::vector<Reading> readings;
  readings.reserve(entries_.size());
  for (auto& [id, entry] : entries_) introduce(entry, now, readings);
  reporter_.report(std::move(readings));
  list_zigbee(now);
  if (!zigbee_base_.empty() && zigbee_list_.is_null())
    reporter_.complain(zigbee_base_ + "/bridge/devices", "the broker has no list of Zigbee devices yet");
}

void Devices::close() {
  is_open_ = false;
  zigbee_messages_.clear();
  for (auto& [id, entry] : entries_) {
    entry.is_heard = entry.has_spoken = false;
    entry.device->lose_track();
  }
}

void Devices::command(const std::string& id, const Value& setting) {
  const auto found = entries_.find(id);
  if (found == entries_.end() || !is_open_) return;
  Entry& entry = found->second;
  const Device::Traits& traits = entry.device->traits;
  try {
    for (const Message& message : entry.device->command(setting, entry.state)) wire_.publish(message);
  } catch (const expr::Error& error) {
    reporter_.give_up(id, setting, error.what());
    return;
  }
  if (!traits.is_assumed || traits.is_button) return;
  for (const auto& [name, value] : setting.members()) {
    if (name.as_text() == "state") {
      entry.state = value;
    } else {
      entry.unreported.put(name.as_text(), value);
    }
  }
  if (!std::exchange(entry.has_spoken, true)) entry.unreported.put("guessed", {});
  reporter_.report({reading_of(entry, Reading::Kind::sync)});
}

Millis Devices::expire(Now now) {
  std::vector<Reading> readings;
  for (; is_open_ && !expiries_.empty() && expiries_.begin()->first <= now.steady; expiries_.erase(expiries_.begin())) {
    Entry& entry = entries_.at(expiries_.begin()->second);
    if (!std::exchange(entry.state, Value::unknown()).is_unknown())
      readings.push_back(reading_of(entry, Reading::Kind::sync));
  }
  reporter_.report(std::move(readings));
  return is_open_ && !expiries_.empty() ? expiries_.begin()->first : engine::kNever;
}

}  // namespace lamplighter::adapters::mqtt
