#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "expr/value.hpp"

/// The text that firmware really sends for a state. It is read rightly, or not at all.
namespace lamplighter::config {

/// What a device's state must be, as far as anybody has said.
enum class ReadingType : std::uint8_t { any, truth, number, text };

ReadingType type_of_class(std::string_view device_class);

/// All that mean something, with spaces between.
std::string known_classes();

/// Without the white space and NUL bytes that pad it.
std::string_view unpadded(std::string_view text);
/// Whether it is one of the words for having no value, such as `nan` or `unavailable`.
bool is_no_value(std::string_view text);
/// `on`, `open`, `locked`, `detected` and the like, or their opposites, in any case and in many languages. A word
/// that says nothing of a device of the class is neither: `offline` is not dry, and an `open` lock is not locked.
std::optional<bool> parse_state_word(std::string_view text, std::string_view device_class = {});
/// The words that hubs have for the states of a class of device whose state is on or off here, with spaces between.
std::string_view hub_words_of(std::string_view device_class);
/// What `locked`, `closed` and the like ask of a device of the class, if anything.
std::optional<bool> parse_order_word(std::string_view device_class, std::string_view word);
/// Whether a word is among those.
bool is_hub_word(std::string_view device_class, std::string_view word);
/// `unavailable` or `unknown`.
inline bool is_absence_word(std::string_view word) { return word == "unavailable" || word == "unknown"; }
/// Whether a device of the class, whose state is on or off, can be in a state that goes by this word.
bool can_be_in_state(std::string_view device_class, std::string_view word);

/// A number, perhaps with a decimal comma and followed by a unit, which must then be `unit` if that is given.
std::optional<double> parse_measurement(std::string_view text, std::string_view unit);

/// A reported state as a value of the type. Unknown if it is none.
expr::Value to_reading(ReadingType type, const expr::Value& state, std::string_view unit,
                       std::string_view device_class = {});

}  // namespace lamplighter::config
