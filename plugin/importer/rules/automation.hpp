#pragma once

#include "importer/rules/draft.hpp"

namespace lamplighter::importer {

/// What is to be translated, and how.
struct Job {
  const Home& home;
  Item::Kind kind = Item::Kind::automation;
  /// With any blueprint filled in.
  Value config;
  std::string hub;
  /// Of the rule or routine.
  std::string name;
  std::string entity_id;
  /// For the rule of a pack.
  std::map<std::string, Parameter> parameters = {};
  /// See Draft.
  bool assists_all = false;
};

/// The parameter by which a blueprint's pack is told which automation it replaces.
inline constexpr const char* kOriginalParameter = "original";

/// Ends the name of the second rule that an automation needs if the hub has to help with its conditions.
inline constexpr const char* kGateSuffix = "_conditions";

struct Translated {
  /// Rules or one routine, by name.
  Value definitions;
  /// See Draft.
  std::set<std::string> assistance;
  Differences differences;
  std::set<std::string> secret_constants;
};

/// The alias, and the description on the lines after it; null if there is neither.
Value description_of(const Value& config);

/// Throws Unsupported.
Translated translate(const Job& job);

}  // namespace lamplighter::importer
