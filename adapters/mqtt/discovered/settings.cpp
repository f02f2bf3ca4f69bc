#include "adapters/mqtt/discovered/settings.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "adapters/mqtt/filters.hpp"
#include "expr/error.hpp"
#include "expr/text/unicode.hpp"
#include "jinja/render.hpp"
#include "model/values.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

using Abbreviation = std::pair<std::string_view, std::string_view>;

// Home Assistant has a fixed list of short keys. Most of those that are read here follow from their words.
// clang-format off
constexpr auto kShortKeys = std::to_array<Abbreviation>({
    {"color_mode_state_topic", "clrm_stat_t"}, {"color_mode_value_template", "clrm_val_tpl"},
    {"supported_color_modes", "sup_clrm"}, {"enabled_by_default", "en"}, {"reports_position", "pos"},
    {"preset_modes", "pr_modes"}, {"child_devices", "cdevs"}, {"suggested_area", "sa"}, {"event_types", "evt_typ"},
    {"retain", "ret"}, {"suggested_display_precision", "sug_dsp_prc"},
    {"migrate_discovery", "migr_discvry"}, {"state_jammed", "stat_jam"}, {"state_unlocked", "stat_unlocked"},
});
constexpr auto kShortWords = std::to_array<Abbreviation>({
    {"action", "act"}, {"after", "aft"}, {"availability", "avty"}, {"available", "avail"}, {"blue", "b"},
    {"brightness", "bri"}, {"class", "cla"}, {"close", "cls"}, {"closed", "clsd"}, {"color", "clr"},
    {"command", "cmd"}, {"components", "cmps"}, {"current", "curr"}, {"delay", "dly"}, {"device", "dev"},
    {"direction", "dir"}, {"effect", "fx"}, {"expire", "exp"}, {"green", "g"}, {"high", "hi"}, {"humidity", "hum"},
    {"identifiers", "ids"}, {"kelvin", "k"}, {"low", "lo"}, {"manufacturer", "mf"}, {"measurement", "meas"},
    {"mireds", "mirs"}, {"model", "mdl"}, {"optimistic", "opt"}, {"options", "ops"}, {"origin", "o"},
    {"oscillation", "osc"}, {"payload", "pl"}, {"percentage", "pct"}, {"platform", "p"}, {"position", "pos"},
    {"preset", "pr"}, {"press", "prs"}, {"range", "rng"}, {"red", "r"}, {"scale", "scl"}, {"speed", "spd"},
    {"state", "stat"}, {"subtype", "stype"}, {"temperature", "temp"}, {"template", "tpl"}, {"topic", "t"},
    {"unlock", "unlk"}, {"value", "val"},
});
// clang-format on

std::string shortened(std::string_view key) {
  if (const auto* whole = std::ranges::find(kShortKeys, key, &Abbreviation::first); whole != kShortKeys.end())
    return std::string{whole->second};
  std::string result;
  for (const auto part : std::views::split(key, '_')) {
    const std::string_view word{part.begin(), part.end()};
    const auto* found = std::ranges::find(kShortWords, word, &Abbreviation::first);
    (result += result.empty() ? "" : "_") += found == kShortWords.end() ? word : found->second;
  }
  return result;
}

}  // namespace

Template::Template(const Value& source) {
  try {
    if (source.is_string()) tree_ = std::make_shared<const jinja::Node>(jinja::parse(source.as_text()));
  } catch (const expr::Error& error) {
    fault_ = error.what();
  }
}

std::string Template::render(const Value& variables) const {
  if (!tree_) throw expr::Error{fault_};
  return std::string{expr::trim(jinja::render(*tree_, variables))};
}

Settings Settings::with(const Settings& shared) const {
  Attributes all{given_};
  for (const char* key :
       {"availability", "availability_mode", "availability_template", "availability_topic", "payload_available",
        "payload_not_available", "state_topic", "command_topic", "device", "origin", "~"}) {
    if ((*this)[key].is_null()) all.add(key, shared[key]);
  }
  return Settings{all.take()};
}

const Value& Settings::operator[](std::string_view key) const {
  const Value& brief = given_[shortened(key)];
  return brief.is_null() ? given_[key] : brief;
}

bool Settings::is_switched_off(std::string_view key) const {
  const auto is_given = [&](std::string_view name) {
    return given_.is_object() && given_.as_object().find(name) != nullptr;
  };
  return (*this)[key].is_null() && (is_given(key) || is_given(shortened(key)));
}

std::string Settings::text(std::string_view key, std::string_view otherwise) const {
  return (*this)[key].is_null() ? std::string{otherwise} : jinja::print((*this)[key]);
}

double Settings::number(std::string_view key, double otherwise) const {
  const Value found = number_of((*this)[key]);
  return found.is_null() ? otherwise : found.as_number();
}

bool Settings::flag(std::string_view key, bool otherwise) const {
  return config::parse_switch_word(text(key)).value_or(otherwise);
}

expr::Items Settings::list(std::string_view key) const {
  const Value& found = (*this)[key];
  return found.is_array() || found.is_null() ? found.items() : expr::Items{found};
}

std::string Settings::topic(std::string_view key) const {
  std::string topic = text(key);
  if (topic.starts_with('~')) {
    topic.replace(0, 1, text("~"));
  } else if (topic.ends_with('~')) {
    topic.replace(topic.size() - 1, 1, text("~"));
  }
  if (!topic.empty()) check_topic(key, topic, !key.ends_with("command_topic") && !key.starts_with("set_"));
  return topic;
}

}  // namespace lamplighter::adapters::mqtt
