#include "model/readings.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"
#include "model/keys.hpp"

namespace lamplighter::config {
namespace {

using expr::Value;

constexpr std::size_t kLongestWord = 40;

// Each list has a bar on both sides of every word. After the English come the words of Tasmota's language builds.
constexpr std::string_view kOnWords =
    "|on|true|yes|open|opened|opening|closing|locked|lock|detected|motion|occupied|present|home|wet|leak|alarm|"
    "active|enabled|online|connected|"
    "aan|an|ein|ja|oui|offen|ouvert|abierto|aperto|engegat|zap.|encendido|marche|oan|be|acceso|įjungta|załączony|"
    "ligado|"
    "aprins|på|вкл|вкл.|увімкнено|bật|פועל|켜짐|开|開啟|";
constexpr std::string_view kOffWords =
    "|off|false|no|closed|close|unlocked|unlock|clear|no motion|no_motion|unoccupied|not_home|away|dry|"
    "inactive|disabled|offline|disconnected|"
    "uit|aus|nein|non|zu|geschlossen|fermé|cerrado|chiuso|apagat|vyp.|apagado|arrêt|ut|ki|spento|išjungta|wyłączony|"
    "desligado|închis|av|выкл|изкл.|вимкнено|tắt|כבוי|꺼짐|关|關閉|";
// Those of the above whose sense depends on the device.
constexpr std::string_view kOpenWords = "|open|opened|opening|offen|ouvert|abierto|aperto|";
constexpr std::string_view kShutWords = "|closed|close|closing|zu|geschlossen|fermé|cerrado|chiuso|";
constexpr std::string_view kLockWords = "|locked|lock|unlocked|unlock|";
constexpr std::string_view kConnectionWords = "|online|offline|connected|disconnected|";
constexpr std::string_view kOpeningClasses = "|door|window|cover|valve|garage|gate|";
constexpr std::string_view kNoValueWords =
    "||unknown|unavailable|undefined|undef|none|null|nil|nan|-nan|inf|-inf|infinity|-infinity|ovf|n/a|-|--|---|";
constexpr std::string_view kTruthClasses =
    "|motion|presence|door|window|leak|smoke|co|binary_sensor|lock|switch|siren|light|fan|cover|valve|garage|gate|";
constexpr std::string_view kNumberClasses =
    "|temperature|humidity|illuminance|pressure|co2|power|energy|voltage|current|number|";
constexpr std::string_view kTextClasses = "|climate|select|text|button|scene|water_heater|alarm|vacuum|timer|";

bool is_among(std::string_view list, std::string_view word) {
  for (std::size_t at = list.find(word, 1); at < list.size(); at = list.find(word, at + 1)) {
    if (list[at - 1] == '|' && list.substr(at + word.size()).starts_with('|'))
      return word.find('|') == std::string_view::npos;
  }
  return false;
}

bool is_word_among(std::string_view list, std::string_view text) {
  return text.size() <= kLongestWord && is_among(list, expr::to_lower(text));
}

/// `°C`, `C` and `c` are one unit. Otherwise the case counts: `mW` is not `MW`.
bool is_same_unit(std::string_view given, std::string_view wanted) {
  for (std::string_view* unit : {&given, &wanted}) {
    if (unit->starts_with("°")) unit->remove_prefix(std::string_view{"°"}.size());
  }
  return given == wanted || (given.size() == 1 && expr::to_lower(given) == expr::to_lower(wanted));
}

/// What follows the first digits of a time, a date, a list or a code is none. `m3` and `CO2` are.
bool may_be_unit(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_power = at > 0 && (text[at] == '2' || text[at] == '3') &&
                          std::string_view{"mtOH"}.find(text[at - 1]) != std::string_view::npos;
    if (expr::is_digit(text[at]) && !is_power) return false;
  }
  return text.size() <= 8 && text.find_first_of(" :;,") == std::string_view::npos && !text.starts_with('/');
}

}  // namespace

ReadingType type_of_class(std::string_view device_class) {
  return device_class.empty()                     ? ReadingType::any
         : is_among(kTruthClasses, device_class)  ? ReadingType::truth
         : is_among(kNumberClasses, device_class) ? ReadingType::number
         : is_among(kTextClasses, device_class)   ? ReadingType::text
                                                  : ReadingType::any;
}

std::string known_classes() {
  std::string all =
      std::string{kTruthClasses.substr(1)}.append(kNumberClasses.substr(1)).append(kTextClasses.substr(1)) +
      "media_player";
  std::ranges::replace(all, '|', ' ');
  return all;
}

std::string_view unpadded(std::string_view text) {
  for (std::size_t size = 0; std::exchange(size, text.size()) != text.size();) {
    text = expr::trim(text.substr(0, text.find_last_not_of('\0') + 1));
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  }
  return text;
}

bool is_no_value(std::string_view text) { return is_word_among(kNoValueWords, unpadded(text)); }

std::optional<bool> parse_state_word(std::string_view text, std::string_view device_class) {
  text = unpadded(text);
  if (device_class == "lock" && is_word_among(kOpenWords, text)) return false;
  if ((device_class == "lock" && is_word_among(kShutWords, text)) ||
      (is_among(kOpeningClasses, device_class) && is_word_among(kLockWords, text)) ||
      (is_among(kTruthClasses, device_class) && device_class != "presence" && device_class != "binary_sensor" &&
       is_word_among(kConnectionWords, text)))
    return std::nullopt;
  if (text == "1" || is_word_among(kOnWords, text)) return true;
  if (text == "0" || is_word_among(kOffWords, text)) return false;
  return std::nullopt;
}

std::string_view hub_words_of(std::string_view device_class) {
  if (device_class == "lock") return "locked unlocked locking unlocking jammed open opening";
  if (device_class == "media_player") return "playing paused idle buffering standby";
  if (device_class == "presence") return "home not_home";
  return is_among("|cover|valve|garage|gate|", device_class) ? "open closed opening closing" : "";
}

std::optional<bool> parse_order_word(std::string_view device_class, std::string_view word) {
  const std::vector<std::string_view> words = words_of(hub_words_of(device_class));
  const bool is_order = (device_class == "lock" || is_among(kOpeningClasses, device_class)) && !words.empty() &&
                        (word == words[0] || word == words[1]);
  return is_order ? std::optional{word == words[0]} : std::nullopt;
}

bool is_hub_word(std::string_view device_class, std::string_view word) {
  return std::ranges::count(words_of(hub_words_of(device_class)), word) > 0;
}

bool can_be_in_state(std::string_view device_class, std::string_view word) {
  // A person is in any zone that the hub has.
  return device_class == "presence" || is_absence_word(word) || parse_state_word(word, device_class) ||
         is_hub_word(device_class, word);
}

std::optional<double> parse_measurement(std::string_view text, std::string_view unit) {
  text = unpadded(text);
  if (const std::optional<double> plain = expr::parse_decimal(text)) return plain;
  std::string digits{text.substr(0, text.find_first_not_of("+-0123456789.,"))};
  const std::string_view own_unit = expr::trim(text.substr(digits.size()));
  if (!may_be_unit(own_unit) || (!own_unit.empty() && !unit.empty() && !is_same_unit(own_unit, unit)))
    return std::nullopt;
  if (const std::size_t comma = digits.find(','); comma != std::string::npos) {
    // 1,234 is a thousand to some, and little more than one to others.
    if (digits.size() - comma == 4 && std::abs(expr::leading_float(digits)) >= 1) return std::nullopt;
    digits[comma] = '.';
  }
  return expr::parse_decimal(digits.starts_with('+') ? digits.substr(1) : digits);
}

Value to_reading(ReadingType type, const Value& state, std::string_view unit, std::string_view device_class) {
  if (state.is_container() || (state.is_number() && !std::isfinite(state.as_number()))) return Value::unknown();
  const auto known = [](const auto& result) { return result ? Value{*result} : Value::unknown(); };
  if (state.is_unknown()) return state;
  switch (type) {
    case ReadingType::any: break;
    case ReadingType::text: return state.is_string() ? state : Value{expr::to_text(state)};
    case ReadingType::truth:
      return state.is_bool() ? state : known(parse_state_word(expr::to_text(state), device_class));
    case ReadingType::number: return state.is_number() ? state : known(parse_measurement(expr::to_text(state), unit));
  }
  return state;
}

}  // namespace lamplighter::config
