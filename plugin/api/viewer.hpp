#pragma once

#include <string>

/// A viewer is whoever holds a key. Its id, which rules see and may show to others, is a hash of
/// that key, so nothing needs to be stored and no id gives a key away.
namespace lamplighter::api {

std::string new_viewer_key();
/// Throws expr::Error unless the key is 32 to 64 hex digits.
std::string viewer_of(const std::string& key);

}  // namespace lamplighter::api
