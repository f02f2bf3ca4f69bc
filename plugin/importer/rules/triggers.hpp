#pragma once

#include "importer/rules/draft.hpp"

namespace lamplighter::importer {

struct Triggers {
  /// Our events. One trigger may need several.
  expr::Items events;
  std::vector<TriggerFacts> facts;
  /// The `variables` of those that have any, by the triggers' ids.
  std::vector<std::pair<std::string, Value>> variables;
  /// One of them can have only one listener at the hub.
  bool is_exclusive = false;
};

/// Throws Unsupported.
Triggers translate_triggers(const Value& given, Draft& draft);

/// Home Assistant's `trigger`, from ours. `base` is the code of that, which is null if there has been none.
Term trigger_record(const Term& base, const std::vector<TriggerFacts>& facts, Draft& draft);

/// For a template that is followed: the hub renders one that reads the clock at the start of each minute.
Term followed_template(const Value& given, Draft& draft);

}  // namespace lamplighter::importer
