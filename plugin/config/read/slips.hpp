#pragma once

#include "config/read/reader.hpp"

/// Values that are good YAML, and cannot be what their writer meant. Each of these reports what it finds.
namespace lamplighter::config {

/// For the stretch of a scalar from `start` to `end`, which has no `${{ }}` in it.
void check_text(Reader& reader, const Node& node, std::size_t start, std::size_t end);
/// For an entry of a map that takes any key.
void check_key(Loader& loader, const Node& key, const Node& value);
void check_duration(Loader& loader, const Node& node);

}  // namespace lamplighter::config
