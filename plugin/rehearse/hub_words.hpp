#pragma once

#include <string>

#include "expr/value.hpp"

namespace lamplighter::rehearse {

/// Makes of a word such as `playing` what the hub's adapter would, in a setting that is not frozen.
void add_hub_word(const expr::Value& setting, std::string_view device_class, const std::string& word);

}  // namespace lamplighter::rehearse
