#pragma once

#include "verify/analysis/expressions.hpp"

namespace lamplighter::verify {

/// Follows conditions and events.
class Triggers {
 public:
  Triggers(Ledger& ledger, Expressions& expressions) : ledger_{ledger}, expressions_{expressions} {}

  void test(const config::Condition& condition, const Setting& setting);
  void listen(const config::Event& event, const Setting& setting);
  /// Notes a duration that is read again while it counts, and so must always be the same.
  void length(const config::Field& duration, const Setting& setting);

 private:
  void timetable(const config::Timing& timing, config::Timed what, const Setting& setting);
  void follow(const config::Event& event, const Setting& setting);
  void filter(const config::Event& event, const Flow& values, const Setting& setting);

  Ledger& ledger_;
  Expressions& expressions_;
};

}  // namespace lamplighter::verify
