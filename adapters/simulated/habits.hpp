#pragma once

#include <string>
#include <vector>

#include "expr/time/zone.hpp"
#include "expr/value.hpp"
#include "model/keys.hpp"

namespace lamplighter::adapters {

/// How a make-believe device takes commands. By default it obeys at once.
struct Habits {
  /// It ignores commands.
  bool deaf = false;
  expr::Millis delay = 0;
  expr::Millis ramp = 0;
  double rounds_to = 0;
  double stops_short = 0;
  bool optimistic = false;
  std::string error;

  static const std::vector<config::Key>& keys();
  /// `given` has those keys, with durations in milliseconds.
  static Habits from(const expr::Value& given);

  /// Its attribute `travel`; null if it gets where it is told in one step.
  [[nodiscard]] expr::Value travel() const;
  /// What it reports, and how long after a command for `setting`. `present` has its state and attributes.
  [[nodiscard]] std::vector<std::pair<expr::Millis, expr::Value>> course(const expr::Value& present,
                                                                         const expr::Value& setting) const;
};

}  // namespace lamplighter::adapters
