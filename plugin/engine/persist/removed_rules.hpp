#pragma once

#include <string>
#include <vector>

#include "engine/persist/codec.hpp"
#include "engine/persist/rule_matching.hpp"

namespace lamplighter::engine {

/// What was saved of the rules that the house has lost, in case it gets them back: a file is empty for a moment
/// while it is saved, and a checkout takes files away. A rule's runs and timers are kept for five minutes. What it had
/// switched on is then put back, or sooner if its run was due to end. Its variables, and whether it is enabled, are
/// kept for a week.
class RemovedRules {
 public:
  struct Rule {
    Signature signature;
    Millis since = 0;
    /// As they were saved: its `rule/` record or null, and an object of its `instance/` records by their members.
    Value flags;
    Value instances = Value::object();
  };

  static constexpr Millis kRunsKept = 5 * expr::kMinute;

  /// Throws expr::Error if the record cannot be read.
  static std::vector<Rule> decode(std::string_view json, Millis now);
  /// Empty if there are none.
  [[nodiscard]] std::string encode() const;

  void add(Rule rule);
  /// When take_due() must be called.
  [[nodiscard]] Millis next_deadline() const { return deadline_; }
  /// The changes whose time to be put back has come, each with its rule's name.
  std::vector<std::pair<std::string, Change>> take_due(Decoder& decoder, Millis now);

 private:
  std::vector<Rule> rules_;
  Millis deadline_ = kNever;
};

}  // namespace lamplighter::engine
