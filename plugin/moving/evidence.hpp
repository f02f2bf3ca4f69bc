#pragma once

#include <deque>
#include <map>
#include <set>

#include "moving/comparison.hpp"

namespace lamplighter::moving {

/// What the rules in shadow would have done, and how that compares with their originals. It reads no clock.
class Evidence {
 public:
  /// Forgets what is known of rules that have gone or been edited.
  void attach(const config::House& house, Millis now);
  void record(const engine::Withheld& withheld, const engine::HouseView& view, Millis now);
  void record(const adapters::OriginalAct& act, const engine::HouseView& view, Millis now);
  /// Keeps the latest reason why each rule did not fire, to explain a run that it missed.
  void observe(const engine::Outcome& outcome);
  /// Decides on what is old enough. Returns whether more is waiting for that.
  bool settle(const config::House& house, Millis now);

  /// Nothing more will come of what has begun, because the hub stops or its record ends. The last moments count only if
  /// they agree, since one side may have been cut short.
  void interrupt(const config::House& house, Millis now);
  /// The count begins anew, as when the automation has been edited.
  void forget(const std::string& rule, Millis now);

  /// `{verdict, reason, since, same_runs, same_calls, differing, differences, withheld}`; the two lists have the latest
  /// `{at, text}`. The name is empty for what the house does by itself.
  [[nodiscard]] Value of(const std::string& rule) const;

  /// The same for a rule that has none, and why.
  static Value none(const std::string& reason);

  [[nodiscard]] std::string to_json() const;
  /// What cannot be read is left out.
  void restore(std::string_view json);

 private:
  struct Line {
    Millis at = 0;
    std::string text;
  };
  struct Tally {
    /// Of the rule that this is about.
    std::string hash;
    Millis since = 0;
    std::size_t same_runs = 0;
    std::size_t same_calls = 0;
    std::size_t differing = 0;
    std::deque<Line> differences;
    std::deque<Line> withheld;
    // These are not saved.
    Comparison comparison;
    std::deque<Line> misses;
    /// Why it is not compared; empty if it is.
    std::string obstacle;

    void add(const Comparison::Result& result, const config::House& house);
    [[nodiscard]] Value as_value() const;
  };

  Tally& tally_of(const config::House& house, const std::string& rule, Millis now);

  std::map<std::string, Tally, std::less<>> tallies_;
  std::set<std::string> unsettled_;
};

}  // namespace lamplighter::moving
