#pragma once

#include <functional>
#include <string>
#include <vector>

#include "adapters/adapter.hpp"

namespace lamplighter::moving {

using expr::Millis;
using expr::Value;

/// The start of a run, or a service call.
struct Act {
  /// Wall time.
  Millis at = 0;
  /// Empty for the start of a run.
  std::string service;
  /// With the target in it, as the hub records it.
  Value data;
  /// See adapters::OriginalAct.
  bool is_own = true;
};

/// The service calls that a withheld action of a rule stands for. Some stand for none.
std::vector<Act> acts_of(const engine::Withheld& withheld, const engine::HouseView& view, Millis at);

/// Such as `light.turn_on on light.hall with {"brightness":80}`. It hides codes and passwords.
std::string in_words(const Act& act);

/// Such as `set {"lamp":true}`, with no secret in it.
std::string in_words(const engine::Withheld& withheld, const engine::HouseView& view);

/// Lines up what a rule in shadow would have done with what its original did.
class Comparison {
 public:
  /// Two acts further apart than this are not the same.
  static constexpr Millis kTolerance = 5 * expr::kSecond;
  static constexpr Millis kSunTolerance = 90 * expr::kSecond;

  struct Difference {
    Millis at = 0;
    std::string text;
    /// The automation ran, and the rule did not.
    bool is_missed_run = false;
  };
  struct Result {
    std::size_t same_runs = 0;
    std::size_t same_calls = 0;
    std::vector<Difference> differences;
  };

  void set_tolerance(Millis tolerance) { tolerance_ = tolerance; }
  /// Each side's acts must come in their order.
  void add_ours(Act act) { ours_.push_back(std::move(act)); }
  void add_theirs(Act act) { theirs_.push_back(std::move(act)); }
  [[nodiscard]] bool is_idle() const { return ours_.empty() && theirs_.empty(); }
  /// Decides on the acts that can get no partner any more, and forgets them.
  Result settle(Millis now);

 private:
  Millis tolerance_ = kTolerance;
  std::vector<Act> ours_;
  std::vector<Act> theirs_;
};

}  // namespace lamplighter::moving
