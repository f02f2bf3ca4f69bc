#include "engine/state/words.hpp"

#include "expr/freeze.hpp"
#include "model/readings.hpp"

namespace lamplighter::engine {

std::string_view class_of(const Entities& entities, EntityId entity) {
  if (const Value& known = entities.detail(entity, "class"); known.is_string()) return known.as_text();
  const config::DeviceProfile* profile = entities.spec(entity).profile;
  return profile != nullptr ? profile->device_class : "";
}

std::string_view absence_of(const Facts& facts) {
  if (facts.available) return {};
  if (facts.is_stateless) return facts.is_jammed() ? "jammed" : "unknown";
  return expr::to_truth(facts.attributes["no_reading"]) ? "unknown" : "unavailable";
}

std::string last_word_of(const Facts& facts, std::string_view device_class) {
  if (!facts.value.is_bool()) return expr::to_text(facts.value);
  const Value& attributes = facts.attributes;
  if (attributes["hub_state"].is_string()) return std::string{attributes["hub_state"].as_text()};
  if (attributes["moving"].is_string() && config::is_hub_word(device_class, attributes["moving"].as_text()))
    return std::string{attributes["moving"].as_text()};
  const bool is_on = facts.value.as_bool();
  if (device_class == "media_player")
    return !is_on ? "off" : attributes["playback"].is_string() ? std::string{attributes["playback"].as_text()} : "on";
  const std::vector<std::string_view> words = config::words_of(config::hub_words_of(device_class));
  return std::string{words.empty() ? (is_on ? "on" : "off") : words[is_on ? 0 : 1]};
}

Value was_last_in_state(const Facts& facts, std::string_view device_class, std::string_view word) {
  if (!facts.value.is_bool()) return {};
  const bool is_exact = config::is_hub_word(device_class, word) || word == "opening" || word == "closing";
  const std::optional<bool> truth = is_exact ? std::nullopt : config::parse_state_word(word, device_class);
  return truth ? *truth == facts.value.as_bool() : last_word_of(facts, device_class) == word;
}

Value is_in_state(const Facts& facts, std::string_view device_class, std::string_view word) {
  if (facts.available) return was_last_in_state(facts, device_class, word);
  return absence_of(facts) == word ? Value{true} : config::is_absence_word(word) ? Value{false} : Value::unknown();
}

std::string hub_state_of(const Facts& facts, std::string_view device_class) {
  if (is_cut_off(facts)) return expr::to_text(facts.attributes["cut_off"]);
  if (const Value& text = facts.attributes["hub_text"]; text.is_string()) return std::string{text.as_text()};
  return facts.available ? last_word_of(facts, device_class) : std::string{absence_of(facts)};
}

Value hub_attributes_of(const Facts& facts) {
  const Value& given = facts.attributes[facts.is_reachable() || is_cut_off(facts) ? "raw" : "hub_bare"];
  return given.is_object() ? given : expr::freeze(Value::object());
}

Millis hub_changed_at(const Facts& facts) {
  const Value& given = facts.attributes["hub_changed_at"];
  return given.is_number() ? expr::to_integer(given.as_number()) : facts.changed_at;
}

}  // namespace lamplighter::engine
