#pragma once

#include "importer/templates/library.hpp"

namespace lamplighter::importer {

/// What the hub makes of a template's output.
enum class Use : std::uint8_t {
  value,      ///< A number, a list or the like, if the text reads as one.
  text,       ///< The same, but then used as text.
  condition,  ///< True if the text is `true`.
  trigger,    ///< True also for `on`, 1 and the like.
};

/// Gives an automation's variable; nothing if it has none of that name.
using Lookup = std::function<std::optional<Term>(const std::string& name)>;

struct Translation {
  Term term;
  /// If it is plain text with values in it: its pieces, of which the constant ones are that text.
  std::vector<Term> pieces;
};

bool is_template(const Value& value);

/// Throws Unsupported, also for a template that cannot be parsed.
Translation translate_template(std::string_view source, Use use, const Lookup& lookup, Setting& setting);

}  // namespace lamplighter::importer
