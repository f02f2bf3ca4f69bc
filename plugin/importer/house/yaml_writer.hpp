#pragma once

#include <string>

#include "expr/value.hpp"

namespace lamplighter::importer {

/// YAML that our loader, and the hub's, read back as this value. It knows the tags of home.hpp and draft.hpp. Each line
/// begins with `indent` spaces, and ends with a line break.
std::string to_yaml(const expr::Value& value, std::size_t indent = 0);

/// The same for a comment, which is wrapped.
std::string as_comment(std::string_view text, std::size_t indent = 0);

}  // namespace lamplighter::importer
