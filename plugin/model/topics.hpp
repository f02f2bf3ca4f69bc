#pragma once

#include <string_view>

#include "expr/value.hpp"

/// MQTT messages, as rules and devices alike read them.
namespace lamplighter::config {

bool topic_matches(std::string_view filter, std::string_view topic);
/// Whether it begins like a shared subscription, `$share/GROUP/FILTER`, and lacks a part of that. A broker may hang up
/// on a client that asks for one.
bool is_broken_share(std::string_view filter);
/// A payload as expressions see it: its JSON value, or else its text.
expr::Value parse_payload(std::string_view payload);

}  // namespace lamplighter::config
