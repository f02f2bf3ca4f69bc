#pragma once

#include <string>
#include <string_view>

namespace lamplighter::expr {

/// What to write in place of a name or function that people bring from Home Assistant's templates; empty for others.
std::string hint_for_habit(std::string_view name);

/// Whether Jinja has a filter of this name, which is also a function here.
bool is_jinja_filter(std::string_view name);

}  // namespace lamplighter::expr
