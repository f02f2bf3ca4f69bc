#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "expr/vm/operators.hpp"
#include "model/conditions.hpp"

/// The options that make a condition depend on its past, one class each. They own no timer and no state: the engine
/// keeps an OptionState for each use of one, and calls update() again at the time that it asks for.
namespace lamplighter::config {

using expr::Truth;

/// What an option remembers. It is saved under these names.
struct OptionState {
  /// The last known verdicts of the condition that it is written on, of its second condition, and of itself.
  Truth input = Truth::unknown;
  Truth other = Truth::unknown;
  Truth output = Truth::unknown;
  bool active = false;
  /// When its latest count began.
  Millis since = kLongAgo;
  std::vector<Millis> marks;

  friend bool operator==(const OptionState&, const OptionState&) = default;
};

/// Keeps `verdict` in `last` unless it is unknown, and returns what `last` was.
inline Truth hold(Truth& last, Truth verdict) {
  return verdict == Truth::unknown ? last : std::exchange(last, verdict);
}

/// How an option's input has just moved. While the input is unknown, its last known verdict counts.
struct Edge {
  bool is_true = false;
  bool rose = false;
  bool fell = false;
  /// It had never been known before.
  bool is_first = false;
};

/// What an option may ask of the engine during one update.
class Stopwatch {
 public:
  [[nodiscard]] virtual Millis now() const = 0;
  virtual Millis length_of(const Field& duration) = 0;
  /// Evaluates the option's second condition.
  virtual Truth second() = 0;
  /// Sets `since` to now.
  virtual void restart() = 0;
  /// Whether `duration` has passed since the restart. If not, there is another update when it has.
  virtual bool has_elapsed(const Field& duration) = 0;
  /// Asks for another update, after a millisecond at least.
  virtual void wake_after(const Field& duration) = 0;

 protected:
  ~Stopwatch() = default;
};

/// Hears, for `verify`, what of an option's state can still matter besides the verdicts and `active`. The times must be
/// the state's own, since they may be moved.
class Progress {
 public:
  /// It has asked for an update when `duration` has passed since then.
  virtual void counts(const Millis& since, const Field& duration) = 0;
  /// It will answer otherwise once `duration` and `more` have passed since then.
  virtual void lapses(const Millis& since, const Field& duration, Millis more) = 0;
  virtual void number(Millis value) = 0;

 protected:
  ~Progress() = default;
};

class TimedOption {
 public:
  struct Identity {
    std::string_view key;
    /// Saved, to recognise the shape of a condition after an edit. It starts after Condition::Kind::event.
    int code = 0;
    /// A step with no other cause may be the end of its count.
    bool may_expire = true;
  };
  enum class CountEvent : std::uint8_t { none, began, broke };

  TimedOption(Identity identity, Field duration) : identity{identity}, duration{std::move(duration)} {}
  virtual ~TimedOption() = default;

  /// Its verdict. `state.input` is up to date, and `state.output` is the verdict before.
  virtual Truth update(OptionState& state, Edge edge, Stopwatch& watch) const = 0;
  virtual void tell_progress(const OptionState& state, Progress& progress) const = 0;
  /// For the dashboard, after its key. `length` is its duration in words, if it has one.
  [[nodiscard]] virtual std::string describe(const std::string& length) const = 0;
  /// For `why`; empty if its verdict is not worth a mention.
  [[nodiscard]] virtual std::string explain(const OptionState& /*state*/, const std::string& /*length*/) const {
    return {};
  }
  /// For `why`: whether its input, or its second condition, has a part in its verdict.
  [[nodiscard]] virtual bool decides(const OptionState& /*state*/, bool is_second) const { return !is_second; }
  /// For `why`: what an update is about to do to its count.
  [[nodiscard]] virtual CountEvent count_event(const OptionState& /*state*/, Edge /*edge*/) const {
    return CountEvent::none;
  }
  /// A state in which it is true, for a condition that was true until it was edited.
  [[nodiscard]] virtual OptionState true_state() const { return {.input = Truth::yes, .output = Truth::yes}; }
  /// Moves the marks that are times before `start` further back, when an outage proves longer than it seemed.
  virtual void age_marks(OptionState& /*state*/, Millis /*start*/, Millis /*by*/) const {}
  [[nodiscard]] virtual std::vector<const Field*> fields() const { return {&duration}; }

  const Identity identity;
  const Field duration;

 protected:
  static Truth once_known(const OptionState& state, bool result) {
    return state.input == Truth::unknown ? Truth::unknown : expr::truth_from(result);
  }
};

/// `count`: true from the rise that makes `times` within the duration, until the input falls. `marks` are the recent
/// rises. Those that complete a count do not go towards the next.
class RiseCount final : public TimedOption {
 public:
  RiseCount(Field within, std::size_t times) : TimedOption{{"count", 10, false}, std::move(within)}, times_{times} {}

  Truth update(OptionState& state, Edge edge, Stopwatch& watch) const override {
    if (!edge.rose || edge.is_first) return once_known(state, edge.is_true && state.output == Truth::yes);
    const Millis oldest = watch.now() - watch.length_of(duration);
    std::erase_if(state.marks, [&](Millis rise) { return rise <= oldest; });
    state.marks.push_back(watch.now());
    if (state.marks.size() < times_) return Truth::no;
    state.marks.clear();
    return Truth::yes;
  }
  void tell_progress(const OptionState& state, Progress& progress) const override {
    for (const Millis& rise : state.marks) progress.lapses(rise, duration, 0);
  }
  [[nodiscard]] std::string describe(const std::string& length) const override {
    return fmt::format("{} times within {}", times_, length);
  }
  [[nodiscard]] std::string explain(const OptionState& state, const std::string& length) const override {
    return state.output == Truth::yes
               ? "its `count` reached"
               : fmt::format("its `count` at {} of {} within {}", state.marks.size(), times_, length);
  }
  void age_marks(OptionState& state, Millis start, Millis by) const override {
    for (Millis& rise : state.marks) rise -= rise < start ? by : 0;
  }

 private:
  std::size_t times_;
};

/// `after`: passes a rise only if the second condition rose first and still holds, perhaps within the duration.
class After final : public TimedOption {
 public:
  explicit After(Field within) : TimedOption{{"after", 11, false}, std::move(within)} {}

  Truth update(OptionState& state, Edge edge, Stopwatch& watch) const override {
    const bool was_ready = hold(state.other, watch.second()) == Truth::yes;
    if (state.other == Truth::yes && !was_ready) watch.restart();
    if (!edge.rose) return once_known(state, edge.is_true && state.output == Truth::yes);
    return expr::truth_from(was_ready && state.other == Truth::yes &&
                            (!duration.is_given() || watch.now() - state.since <= watch.length_of(duration)));
  }
  void tell_progress(const OptionState& state, Progress& progress) const override {
    if (state.other == Truth::yes && duration.is_given()) progress.lapses(state.since, duration, 1);
  }
  [[nodiscard]] std::string describe(const std::string& length) const override {
    return length.empty() ? "" : "within " + length;
  }
  [[nodiscard]] std::string explain(const OptionState& state, const std::string& /*length*/) const override {
    return state.input == Truth::yes && state.output != Truth::yes ? "its `after` not met" : "";
  }
  [[nodiscard]] bool decides(const OptionState& state, bool is_second) const override {
    return is_second == (state.input == Truth::yes && state.output != Truth::yes);
  }
};

/// `for`: true once the input has been true for the duration without a break. A repeated "true" does not restart the
/// wait. With `restart_on`, the second condition holds the count at its start.
class Sustain final : public TimedOption {
 public:
  Sustain(Field at_least, bool can_restart)
      : TimedOption{{"for", 12}, std::move(at_least)}, can_restart_{can_restart} {}

  Truth update(OptionState& state, Edge edge, Stopwatch& watch) const override {
    const bool is_held = can_restart_ && watch.second() == Truth::yes;
    const bool was_held = can_restart_ && std::exchange(state.other, expr::truth_from(is_held)) == Truth::yes;
    if (edge.rose || (was_held && !is_held)) watch.restart();
    return once_known(
        state, edge.is_true && !is_held && ((!edge.rose && state.output == Truth::yes) || watch.has_elapsed(duration)));
  }
  void tell_progress(const OptionState& state, Progress& progress) const override {
    if (state.input == Truth::yes && state.output != Truth::yes && state.other != Truth::yes)
      progress.counts(state.since, duration);
  }
  [[nodiscard]] std::string describe(const std::string& length) const override { return length; }
  [[nodiscard]] std::string explain(const OptionState& state, const std::string& length) const override {
    if (state.input != Truth::yes) return {};
    return fmt::format("its `for` of {} {}", length, state.output == Truth::yes ? "complete" : "not complete");
  }
  [[nodiscard]] CountEvent count_event(const OptionState& state, Edge edge) const override {
    if (edge.rose) return CountEvent::began;
    return edge.fell && state.output != Truth::yes ? CountEvent::broke : CountEvent::none;
  }

 private:
  bool can_restart_;
};

/// `for: {less_than}`: true from a fall that comes sooner than the duration after its rise, until the next rise.
class Brief final : public TimedOption {
 public:
  explicit Brief(Field less_than) : TimedOption{{"for", 13}, std::move(less_than)} {}

  Truth update(OptionState& state, Edge edge, Stopwatch& watch) const override {
    if (edge.rose) watch.restart();
    return once_known(state, edge.fell ? watch.now() - state.since < watch.length_of(duration)
                                       : !edge.is_true && state.output == Truth::yes);
  }
  void tell_progress(const OptionState& state, Progress& progress) const override {
    if (state.input == Truth::yes) progress.lapses(state.since, duration, 0);
  }
  [[nodiscard]] std::string describe(const std::string& length) const override { return "less than " + length; }
  [[nodiscard]] std::string explain(const OptionState& state, const std::string& length) const override {
    if (state.input != Truth::no || state.since == kLongAgo) return {};
    return fmt::format("its last spell {} {}", state.output == Truth::yes ? "shorter than" : "not shorter than",
                       length);
  }
  [[nodiscard]] bool decides(const OptionState& state, bool /*is_second*/) const override {
    return state.input != Truth::no || state.since == kLongAgo;
  }
  [[nodiscard]] OptionState true_state() const override { return {.input = Truth::no, .output = Truth::yes}; }
};

/// `until`: stays true after the input falls, until the second condition is true.
class Latch final : public TimedOption {
 public:
  Latch() : TimedOption{{"until", 14}, {}} {}

  Truth update(OptionState& state, Edge edge, Stopwatch& watch) const override {
    hold(state.other, watch.second());
    return state.other == Truth::yes ? Truth::no : once_known(state, edge.is_true || state.output == Truth::yes);
  }
  void tell_progress(const OptionState& /*state*/, Progress& /*progress*/) const override {}
  [[nodiscard]] std::string describe(const std::string& /*length*/) const override { return {}; }
  [[nodiscard]] std::string explain(const OptionState& state, const std::string& /*length*/) const override {
    if (state.other == Truth::yes) return "its `until` met";
    return state.output == Truth::yes && state.input != Truth::yes ? "its `until` not met" : "";
  }
  [[nodiscard]] bool decides(const OptionState& state, bool is_second) const override {
    return is_second == (state.other == Truth::yes || (state.output == Truth::yes && state.input != Truth::yes));
  }
};

/// `pulse`: true for the duration after a rise. With a gap it repeats while the input holds, `times` times unless that
/// is 0. `since` is when the pulse or the gap began, and the one mark is the pulse's number.
class Pulse final : public TimedOption {
 public:
  Pulse(Field length, std::optional<Field> gap, Millis times)
      : TimedOption{{"pulse", 15}, std::move(length)}, gap_{std::move(gap)}, times_{times} {}

  Truth update(OptionState& state, Edge edge, Stopwatch& watch) const override {
    return once_known(state, is_high(state, edge, watch));
  }
  void tell_progress(const OptionState& state, Progress& progress) const override {
    const bool has_more = gap_ && !state.marks.empty() && (times_ == 0 || state.marks[0] < times_);
    if (state.active || (has_more && state.input == Truth::yes))
      progress.counts(state.since, state.active ? duration : *gap_);
    if (gap_) progress.number(state.marks.empty() ? 0 : times_ == 0 ? 1 : state.marks[0]);
  }
  [[nodiscard]] std::string describe(const std::string& length) const override { return length; }
  [[nodiscard]] std::string explain(const OptionState& state, const std::string& length) const override {
    return state.output == state.input
               ? ""
               : fmt::format("its `pulse` of {} {}", length, state.active ? "not over" : "over");
  }
  [[nodiscard]] CountEvent count_event(const OptionState& /*state*/, Edge edge) const override {
    return edge.rose ? CountEvent::began : CountEvent::none;
  }
  [[nodiscard]] OptionState true_state() const override {
    return {.input = Truth::yes, .output = Truth::yes, .active = true};
  }
  [[nodiscard]] std::vector<const Field*> fields() const override {
    return gap_ ? std::vector{&duration, &*gap_} : std::vector{&duration};
  }

 private:
  bool is_high(OptionState& state, Edge edge, Stopwatch& watch) const {
    const auto begin = [&](Millis number) {
      state.active = true;
      watch.restart();
      state.marks = {number};
      watch.wake_after(duration);
      return true;
    };
    if (state.active) {
      if (state.since == watch.now()) return begin(state.marks.empty() ? 1 : state.marks[0]);
      if (!watch.has_elapsed(duration)) return true;
      state.active = false;
      watch.restart();
    }
    if (edge.rose) return begin(1);
    if (!gap_ || !edge.is_true || state.marks.empty() || (times_ != 0 && state.marks[0] >= times_)) return false;
    if (state.since < watch.now()) return watch.has_elapsed(*gap_) && begin(state.marks[0] + 1);
    watch.wake_after(*gap_);
    return false;
  }

  std::optional<Field> gap_;
  Millis times_;
};

/// `linger`: stays true for the duration after the input falls. On an event from the world it is unknown for that long
/// at first, since nobody knows when the last one was.
class Linger final : public TimedOption {
 public:
  Linger(Field length, const Condition& input)
      : TimedOption{{"linger", 16}, std::move(length)},
        has_unknown_past_{input.event &&
                          (input.event->kind == Event::Kind::changed || input.event->kind == Event::Kind::reported ||
                           input.event->kind == Event::Kind::mqtt)} {}

  Truth update(OptionState& state, Edge edge, Stopwatch& watch) const override {
    if (state.input != Truth::no) {
      state.active = false;
      return state.input;
    }
    if (edge.fell || (state.output == Truth::unknown && !state.active && has_unknown_past_)) {
      state.active = true;
      watch.restart();
    }
    if (state.active && !watch.has_elapsed(duration)) return state.output;
    state.active = false;
    return Truth::no;
  }
  void tell_progress(const OptionState& state, Progress& progress) const override {
    if (state.active) progress.counts(state.since, duration);
  }
  [[nodiscard]] std::string describe(const std::string& length) const override { return length; }
  [[nodiscard]] std::string explain(const OptionState& state, const std::string& length) const override {
    return state.active ? "its `linger` of " + length + " not over" : "";
  }
  [[nodiscard]] CountEvent count_event(const OptionState& /*state*/, Edge edge) const override {
    return edge.fell ? CountEvent::began : CountEvent::none;
  }

 private:
  bool has_unknown_past_;
};

}  // namespace lamplighter::config
