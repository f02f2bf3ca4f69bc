#pragma once

#include <functional>
#include <map>
#include <set>

#include "moving/comparison.hpp"

namespace lamplighter::moving {

/// Sends one command of Home Assistant's WebSocket, and gives its result. Throws Refusal or std::runtime_error.
using AskHub = std::function<Value(const Value& command)>;

/// One thing that Home Assistant's recorder has kept.
struct Recorded {
  /// `edit` is that of an automation. From a `gap` until the next `start`, the hub may have been down.
  enum class Kind : std::uint8_t { gap, start, edit, state, run, call };

  /// In the hub's seconds, which are finer than ours.
  double seconds = 0;
  Kind kind = Kind::state;
  /// The entity, or the automation that has run or called.
  std::string id = {};
  /// A state has `s`, `a`, `lu` and perhaps `lc`. A call has `domain`, `service` and `service_data`.
  Value row = {};
  /// Of a run and its calls.
  std::string context = {};

  [[nodiscard]] Millis at() const { return static_cast<Millis>(seconds * expr::kSecond); }
};

/// A stretch of Home Assistant's past. It is read a few hours at a time, since a week of a large home is too much for
/// one message.
class Recording {
 public:
  /// Reads what the automations did. Throws std::runtime_error if the hub lacks its history or its logbook.
  Recording(AskHub ask, const std::set<std::string>& automations, Millis from, Millis to);

  /// False if the hub is too old to tell of its calls, or does not record them.
  [[nodiscard]] bool has_calls() const { return has_calls_; }
  /// It may be a little before the time that was asked for.
  [[nodiscard]] Millis end() const { return to_; }
  /// Gives all that, and the states of these entities, in the order of time.
  void play(const std::set<std::string>& entities, const std::function<void(const Recorded&)>& take) const;

 private:
  [[nodiscard]] Value ask_about(const char* type, Millis from, Millis to, const Value& details) const;
  [[nodiscard]] Millis saved_until() const;
  void read_runs(const std::set<std::string>& automations, Millis from, Millis to);
  void read_calls(Millis from, Millis to);
  void read_interruptions(const std::set<std::string>& automations);

  AskHub ask_;
  Millis from_;
  Millis to_;
  bool has_calls_ = false;
  /// All but the states.
  std::vector<Recorded> acts_;
  /// The automation of each run, by its context.
  std::map<std::string, std::string> runs_;
};

}  // namespace lamplighter::moving
