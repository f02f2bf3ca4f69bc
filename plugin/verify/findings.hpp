#pragma once

#include "verify/verify.hpp"

namespace lamplighter::verify {

/// Something that nobody wants, found without being asked.
struct Finding {
  enum class Kind : std::uint8_t { stays_on, fight, never_fires, guarded };

  Kind kind = Kind::stays_on;
  /// A clause, such as "lamp can stay on for ever".
  std::string name;
  /// Whole sentences.
  std::string text;
  config::Place place;
  /// Empty for a rule that never fires.
  Story story = {};
};

struct Findings {
  std::vector<Finding> found;
  /// How many rules and devices the budget left no time for.
  std::size_t skipped = 0;
};

/// Each finding is certain: it has a scenario that fails, or a proof. That there are none proves nothing.
Findings look_for_trouble(const config::House& house, const Options& options);

}  // namespace lamplighter::verify
