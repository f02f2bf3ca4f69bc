#pragma once

#include "importer/house/destination.hpp"
#include "importer/rules/blueprints.hpp"

namespace lamplighter::importer {

/// One automation or script on its way into the house.
struct Entry {
  /// From the best. One that does not load goes on to the next.
  enum class Form : std::uint8_t { pack, rule, with_all_assisted, left };

  const Item* item = nullptr;
  /// Of its rule, its routine or its pack's instance.
  std::string name;
  Form form = Form::pack;
  /// Why it is left, or else why it is not in the form before; as a clause.
  std::string reason = {};
  Translated translated = {};
  PackPlan plan = {};
  /// The file that has it from an earlier import, so that this one passes it by.
  std::string holder = {};

  // Layout fills these in.
  std::string file = {};
  std::string pack_file = {};
  std::string text = {};
  std::size_t first_line = 0;
  std::size_t last_line = 0;

  [[nodiscard]] bool is_written() const { return form != Form::left && holder.empty(); }
};

/// Puts the entries into files, one for each of the source's, with the packs and functions that they need.
NewFiles lay_out(std::vector<Entry>& entries, const Destination& destination, const std::string& hub);

}  // namespace lamplighter::importer
