#pragma once

#include <string>

#include "config/house.hpp"

/// Keeps a house's secrets out of the journal's JSON, by putting their names in their places.
namespace lamplighter::store {

/// A secret is found inside a text, plain or percent-encoded, and as a whole number.
std::string hide_secrets(std::string json, const config::House& house);

[[nodiscard]] bool has_secret_marks(std::string_view line);
/// With the house's present secrets. One that it no longer has, or that does not fit its place, becomes `1`.
std::string with_secrets(std::string_view line, const config::House& house);

}  // namespace lamplighter::store
