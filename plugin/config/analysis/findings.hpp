#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/source.hpp"

namespace lamplighter::config {

/// Why something cannot work as it is written.
struct Objection {
  std::string problem;
  std::string hint = {};
  /// It is only likely.
  bool is_warning = false;
};

/// What the checks of a house's meaning have found. A pack with many instances has each finding once.
class Findings {
 public:
  void add(Place place, std::optional<Objection> objection);
  /// The house has this word for `subject` here. Two of one subject's words that are a slip apart are a finding.
  void note_word(const std::string& subject, std::string_view word, Place place);
  std::vector<Diagnostic> take();

 private:
  [[nodiscard]] bool has_any_at(Place place) const;
  void add_slips(const std::map<std::string, std::set<Place>, std::less<>>& words);

  std::map<std::pair<Place, std::string>, Objection> all_;
  std::map<std::string, std::map<std::string, std::set<Place>, std::less<>>> words_;
};

/// `did you mean "heat"?`; or else the first few of them.
std::string hint_among(std::string_view typed, const std::vector<std::string>& known);
/// The one that `typed` is a slip of; empty if there is none.
std::string slip_among(std::string_view typed, const std::vector<std::string>& known);

}  // namespace lamplighter::config
