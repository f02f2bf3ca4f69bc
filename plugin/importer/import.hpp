#pragma once

#include "config/load.hpp"
#include "importer/source/home.hpp"

namespace lamplighter::importer {

struct Options {
  fs::path into;
  config::LoadOptions load;
  /// For the adapter, if the house has none for Home Assistant yet. The token may be empty.
  std::string url;
  std::string token;
};

/// Writes the home's automations and scripts into a house that loads, and returns the report that docs/moving-in.md
/// describes. Throws std::runtime_error, in which case no rule has been written.
Value import_home(const Home& home, const Options& options);

/// Of the latest import into a house; it has no items if there has been none.
Value latest_report(const fs::path& house);

/// The same report for the terminal.
std::string report_in_words(const Value& report);

}  // namespace lamplighter::importer
