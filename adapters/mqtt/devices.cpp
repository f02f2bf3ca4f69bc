#include "adapters/mqtt/devices.hpp"

#include <algorithm>

#include "adapters/mqtt/filters.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

using engine::kNever;
using engine::Now;
using engine::Reading;

constexpr Millis kBurst = 100;
constexpr Millis kRollCallTime = 30 * expr::kSecond;
constexpr Millis kSideEffectTime = 2 * expr::kSecond;
constexpr const char* kUsualZigbeeBase = "zigbee2mqtt";

std::string zigbee_base(const Value& setting) {
  return setting.is_string() ? text_of(setting) : expr::to_truth(setting) ? kUsualZigbeeBase : "";
}

std::string announcement_prefix(const Value& settings) {
  if (!expr::to_truth(settings["read_discovery"])) return {};
  return settings["discovery_prefix"].is_null() ? "homeassistant" : text_of(settings["discovery_prefix"]);
}

}  // namespace

Devices::Devices(const config::Adapter& adapter, Port& port, Reporter& reporter, Wire& wire)
    : adapter_{adapter.name},
      port_{port},
      reporter_{reporter},
      wire_{wire},
      bridge_{zigbee_base(adapter.settings["zigbee2mqtt"])},
      announcements_{announcement_prefix(adapter.settings), !bridge_.base().empty()} {}

void Devices::attach(Now now) {
  const config::House& house = port_.engine().house();
  std::vector<Listed> listed;
  named_.clear();
  by_handle_.clear();
  for (const config::Entity& entity : house.entities) {
    if (entity.is_virtual() || house.adapters[entity.adapter].name != adapter_) continue;
    const Value& settings = entity.settings;
    if (settings.members().empty()) {
      named_.emplace_back(entity.native_id());
      continue;
    }
    listed.push_back({std::string{entity.native_id()}, settings,
                      [this, &entity] {
                        return entity.settings["tasmota"].is_string() ? make_tasmota(entity)
                               : entity.settings["shelly"].is_string()
                                   ? make_shelly(entity)
                                   : make_topic_device(entity,
                                                       bridge_.base().empty() ? kUsualZigbeeBase : bridge_.base());
                      },
                      entity.domain->kind});
  }
  take_list(Source::house, listed, now);
  take_list(Source::zigbee, bridge_.list(named_), now);
  take_list(Source::announcement, announcements_.list(named_), now);
  report_unlisted();
}

void Devices::take_list(Source source, const std::vector<Listed>& listed, Now now) {
  std::set<std::string_view> present;
  std::vector<Reading> readings;
  const bool had_any = std::ranges::count(entries_, source, [](const auto& each) { return each.second.source; }) > 0;
  if (listed.empty() && !had_any) return;
  by_topic_.clear();
  by_filter_.clear();
  by_handle_.clear();
  for (const Listed& each : listed) {
    auto& [id, entry] = *entries_.try_emplace(each.id, Entry{.source = source}).first;
    if (entry.source < source || !present.insert(each.id).second) continue;
    entry.id = &id;
    entry.handle = engine::kNone;
    if (std::exchange(entry.source, source) != source || entry.kind != each.kind ||
        !same_data(entry.definition, each.definition))
      define(entry, each, now, readings);
  }
  std::erase_if(entries_, [&](const auto& each) {
    const bool is_gone = each.second.source == source && (!present.contains(each.first) || !each.second.state);
    if (is_gone && source != Source::house) readings.push_back({each.first, Reading::Kind::removed});
    return is_gone;
  });
  index();
  if (is_open_) reporter_.report(std::move(readings));
}

void Devices::define(Entry& entry, const Listed& listed, Now now, std::vector<Reading>& readings) {
  const engine::HouseView& view = port_.view();
  const engine::EntityId known = view.find_even_removed(adapter_ + '>' + listed.id);
  const engine::Facts* saved =
      known == engine::kNone || view.facts(known).value.is_unknown() ? nullptr : &view.facts(known);
  const Millis age =
      saved == nullptr ? 0 : std::max<Millis>(now.wall - std::max(view.reported_at(known), saved->changed_at), 0);
  const bool is_guessed = entry.source == Source::house && listed.definition["initial"].is_null();
  entry.definition = listed.definition;
  entry.kind = listed.kind;
  entry.state.reset();
  try {
    entry.state.emplace(listed.make(), saved, age, is_guessed, now.steady);
  } catch (const expr::Error& error) {
    return reporter_.complain(listed.id, error.what());
  }
  const bool was_open = std::exchange(is_open_, false);
  for (const std::string& topic : entry.state->traits().topics) {
    if (entry.source != Source::zigbee) new_topics_.push_back(topic);
    const std::string* payload = entry.source == Source::zigbee ? bridge_.last_on(topic) : nullptr;
    if (payload == nullptr) continue;
    const Message old{topic, *payload, true};
    Delivery delivery{old};
    tell(entry, delivery, now, readings);
  }
  is_open_ = was_open;
  if (is_open_) introduce(entry, now, readings);
}

void Devices::index() {
  deadlines_.clear();
  for (auto& [id, entry] : entries_) {
    entry.deadline = kNever;
    schedule(entry);
    const std::vector<std::string>& topics = entry.state->traits().topics;
    for (const std::string_view topic : std::set<std::string_view>{topics.begin(), topics.end()}) {
      if (has_wildcard(topic)) {
        by_filter_.emplace_back(topic, &entry);
      } else {
        by_topic_[topic].push_back(&entry);
      }
    }
  }
}

Reading Devices::reading_of(Entry& entry, Reading::Kind kind, std::optional<engine::Actor> by) {
  if (entry.handle == engine::kNone) entry.handle = port_.view().find_entity(adapter_ + '>' + *entry.id);
  Reading reading = entry.state->reading(kind);
  reading.id = *entry.id;
  reading.by = by;
  reading.handle = entry.handle;
  return reading;
}

void Devices::report_unlisted() {
  if (is_open_ && !bridge_.is_awaited() && roll_call_ends_at_ == kNever)
    reporter_.keep_only([&](std::string_view id) { return entries_.contains(id); });
}

std::vector<std::string> Devices::filters() const {
  std::vector<std::string> filters = announcements_.filters();
  if (!bridge_.base().empty()) filters.push_back(bridge_.base() + "/#");
  for (const auto& [topic, entries] : by_topic_) filters.emplace_back(topic);
  for (const auto& [filter, entry] : by_filter_) filters.push_back(filter);
  return filters;
}

std::vector<std::string> Devices::take_new_topics(Now now) {
  if (relist_at_ != kNever && (relist_at_ <= now.steady || !is_open_)) {
    relist_at_ = kNever;
    take_list(Source::announcement, announcements_.list(named_), now);
  }
  return std::exchange(new_topics_, {});
}

void Devices::hear(const Message& message, Now now) {
  Delivery delivery{message};
  delivery.at = now.steady;
  try {
    if (announcements_.hear(delivery)) relist_at_ = std::min(relist_at_, now.steady + kBurst);
    const ZigbeeBridge::Heard heard = bridge_.hear(delivery);
    if (heard.has_new_list && !bridge_.is_awaited()) {
      take_list(Source::zigbee, bridge_.list(named_), now);
      report_unlisted();
    }
    if (!heard.failure.empty()) take_failure(heard, now);
    if (!heard.returned_topic.empty() && by_topic_.contains(heard.returned_topic)) {
      for (Entry* entry : by_topic_.at(heard.returned_topic)) entry->state->note_return(now.steady);
    }
  } catch (const expr::Error& error) {
    return reporter_.complain(message.topic, error.what());
  }
  std::vector<Reading> readings;
  if (const auto found = by_topic_.find(message.topic); found != by_topic_.end()) {
    for (Entry* entry : found->second) tell(*entry, delivery, now, readings);
  }
  for (const auto& [filter, entry] : by_filter_) {
    if (config::topic_matches(filter, message.topic)) tell(*entry, delivery, now, readings);
  }
  reporter_.report(std::move(readings));
}

void Devices::tell(Entry& entry, Delivery& delivery, Now now, std::vector<Reading>& readings) {
  DeviceState& state = *entry.state;
  if (state.ignores(delivery.message)) return;
  delivery.at = now.steady;
  delivery.is_answer = state.awaits_answer(now.steady);
  News news;
  try {
    news = state.device().hear(delivery);
  } catch (const expr::Error& error) {
    reporter_.complain(*entry.id + " on " + delivery.message.topic, error.what());
    if (dynamic_cast<const Unreadable*>(&error) == nullptr || state.traits().is_button) return;
    news.state = Value::unknown();
  }
  if (!news.complaint.empty()) reporter_.complain(*entry.id + " on " + delivery.message.topic, news.complaint);
  if (!news.refusal.empty() && !delivery.message.retained) give_up_on(*entry.id, news.refusal);
  const DeviceState::Taken taken = state.take(std::move(news), delivery);
  schedule(entry);
  if (!is_open_ || !taken.kind) return;
  if (taken.should_ask) ask(entry, now);
  if (taken.was_away) readings.push_back({*entry.id, Reading::Kind::sync, Value::unknown()});
  readings.push_back(reading_of(entry, *taken.kind, taken.by));
}

void Devices::take_failure(const ZigbeeBridge::Heard& heard, Now now) {
  constexpr Millis kRadioTime = 30 * expr::kSecond;
  for (auto& [id, entry] : entries_) {
    const Device::Traits& traits = entry.state->traits();
    if (traits.bridged_as != heard.failed_topic) continue;
    // A command to a siren or a scene counts as done at once.
    if (!traits.is_assumed) {
      give_up_on(id, heard.failure);
    } else if (const auto sent = unanswered_.extract(id); sent && now.steady - sent.mapped().at < kRadioTime) {
      reporter_.give_up(id, sent.mapped().setting, heard.failure);
    }
  }
}

/// A refusal does not say whose command it was, so it counts only while the device has one of ours.
void Devices::give_up_on(std::string_view id, const std::string& reason) {
  for (const auto& [own, setting] : reporter_.unconfirmed()) {
    if (own == id) reporter_.give_up(own, setting, reason);
  }
}

void Devices::schedule(Entry& entry) {
  const Millis next = entry.state->deadline();
  if (next == entry.deadline) return;
  deadlines_.erase({std::exchange(entry.deadline, next), *entry.id});
  if (next != kNever) deadlines_.emplace(next, *entry.id);
}

void Devices::ask(Entry& entry, Now now) {
  const std::vector<Message>& questions = entry.state->traits().questions;
  if (port_.is_survey() || questions.empty()) return;
  for (const Message& question : questions) wire_.publish(question);
  entry.state->note_asked(now.steady);
}

void Devices::introduce(Entry& entry, Now now, std::vector<Reading>& readings) {
  if (entry.state->take_stock(now.steady)) ask(entry, now);
  readings.push_back(reading_of(entry, Reading::Kind::retained));
}

void Devices::open(Now now) {
  is_open_ = true;
  std::vector<Reading> readings;
  readings.reserve(entries_.size());
  for (auto& [id, entry] : entries_) introduce(entry, now, readings);
  reporter_.report(std::move(readings));
  const auto is_missing = [&](const std::string& id) { return id != config::kHealth && !entries_.contains(id); };
  // Some devices do not retain their announcements. Others answer a roll call with all their states, so it is rare.
  if (announcements_.is_on() && !port_.is_survey() && std::ranges::any_of(named_, is_missing)) {
    wire_.publish(announcements_.roll_call());
    roll_call_ends_at_ = now.steady + kRollCallTime;
  }
  report_unlisted();
  if (bridge_.is_awaited())
    reporter_.complain(bridge_.base() + "/bridge/devices", "the broker has no list of Zigbee devices yet");
}

void Devices::close() {
  is_open_ = false;
  roll_call_ends_at_ = kNever;
  bridge_.forget_messages();
  for (auto& [id, entry] : entries_) entry.state->lose_track();
}

void Devices::command(engine::EntityId handle, std::string_view id, const Value& setting, Now now) {
  Entry* entry = handle < by_handle_.size() ? by_handle_[handle] : nullptr;
  if (entry == nullptr) {
    const auto found = entries_.find(id);
    if (found == entries_.end()) return;
    entry = &found->second;
    if (handle != engine::kNone) {
      by_handle_.resize(port_.view().entity_count());
      by_handle_[handle] = entry;
    }
  }
  if (!is_open_) return;
  DeviceState& state = *entry->state;
  try {
    for (const Message& message : state.device().command(setting, state.state())) wire_.publish(message);
  } catch (const expr::Error& error) {
    return reporter_.give_up(*entry->id, setting, error.what());
  }
  if (state.traits().is_assumed && !state.traits().bridged_as.empty()) unanswered_[*entry->id] = {setting, now.steady};
  for (const std::string& topic : state.traits().affects) {
    const auto others = by_topic_.find(topic);
    if (others == by_topic_.end()) continue;
    for (Entry* other : others->second) other->state->expect_side_effects(now.steady + kSideEffectTime);
  }
  if (!state.note_commanded(setting, now.steady)) return;
  schedule(*entry);
  std::vector<Reading> echo;
  echo.push_back(reading_of(*entry, Reading::Kind::sync));
  reporter_.report(std::move(echo));
}

void Devices::on_time(Now now) {
  if (!is_open_) return;
  std::vector<Reading> readings;
  while (!deadlines_.empty() && deadlines_.begin()->first <= now.steady) {
    Entry& entry = entries_.at(deadlines_.extract(deadlines_.begin()).value().second);
    entry.deadline = kNever;
    if (entry.state->reach_deadline(now.steady)) readings.push_back(reading_of(entry, Reading::Kind::sync));
    schedule(entry);
  }
  reporter_.report(std::move(readings));
  if (roll_call_ends_at_ <= now.steady) {
    roll_call_ends_at_ = kNever;
    report_unlisted();
  }
}

Millis Devices::next_deadline() const {
  if (!is_open_) return kNever;
  return std::min({deadlines_.empty() ? kNever : deadlines_.begin()->first, relist_at_, roll_call_ends_at_});
}

}  // namespace lamplighter::adapters::mqtt
