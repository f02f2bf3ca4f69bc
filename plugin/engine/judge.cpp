#include "engine/judge.hpp"

#include <algorithm>

namespace lamplighter::engine {
namespace {

using config::Test;
using expr::truth_from;
using TestKind = Test::Kind;

/// Keeps `verdict` in `last` unless it is unknown, and returns what `last` was.
Truth hold(Truth& last, Truth verdict) { return verdict == Truth::unknown ? last : std::exchange(last, verdict); }

/// Whether a test is an event that comes from the world. Before its first occurrence, nobody knows
/// how long ago the last one was.
bool has_unknown_past(const Test& test) {
  using Event = config::Event::Kind;
  return test.kind == TestKind::event &&
         (test.event->kind == Event::changed || test.event->kind == Event::reported || test.event->kind == Event::mqtt);
}

}  // namespace

Truth Judge::follow(const Test& test, std::span<const std::uint32_t> inbox) {
  // An event is true for an instant: one pass with it, and one without.
  for (const std::uint32_t position : inbox) {
    if (memories_.empty()) break;
    current_ = &core_.happened[position];
    pulsed_ = false;
    verdict(test);
    current_ = nullptr;
    if (pulsed_) verdict(test);
  }
  pulsed_ = false;
  const Truth result = verdict(test);
  return pulsed_ ? verdict(test) : result;
}

Truth Judge::verdict(const Test& test) {
  try {
    Trail* trail = evaluation_.trail;
    if (trail == nullptr) return guarded(test);
    const std::size_t first = trail->reads.size();
    const Truth result = guarded(test);
    // An event makes two passes, and the second is how things stand.
    std::erase_if(trail->verdicts, [&](const Trail::Verdict& earlier) { return earlier.test == &test; });
    trail->verdicts.push_back({&test, result, first, trail->reads.size()});
    return result;
  } catch (const expr::Error& error) {
    if (evaluation_.hypothesis != nullptr || !reports_faults) throw;
    if (!evaluation_.stale) core_.fault(test.place, owner, error);
    return Truth::unknown;
  }
}

Truth Judge::guarded(const Test& test) {
  switch (test.kind) {
    case TestKind::expression: return evaluation_.truth(evaluation_.run(test.index));
    case TestKind::all:
    case TestKind::any:
    case TestKind::one: return combination(test);
    case TestKind::negation: {
      const Truth inner = verdict(test.parts[0]);
      return inner == Truth::unknown ? inner : truth_from(inner == Truth::no);
    }
    case TestKind::rule: return truth_from(evaluation_.is_rule_set(test.index));
    case TestKind::tracked: {
      const std::uint32_t memory = core_.rule_of(evaluation_.instance).tracked[test.index].memory;
      return core_.state.instances[evaluation_.instance].memories[memory].output;
    }
    case TestKind::assumed: {
      const Truth inner = verdict(test.parts[0]);
      return inner == Truth::unknown ? truth_from(test.index == 1) : inner;
    }
    case TestKind::window: return window(test);
    case TestKind::event: return happening(test);
    default: return memories_[test.memory].output = timed(test);
  }
}

/// Every part is judged, so that the timed ones never miss a change.
Truth Judge::combination(const Test& test) {
  std::size_t yes = 0;
  std::size_t unknown = 0;
  for (const Test& part : test.parts) {
    const Truth result = verdict(part);
    yes += result == Truth::yes ? 1 : 0;
    unknown += result == Truth::unknown ? 1 : 0;
    const bool decided = result == truth_from(test.kind == TestKind::any) && test.kind != TestKind::one;
    if (decided && memories_.empty()) return result;
  }
  const std::size_t least = test.kind == TestKind::all ? test.parts.size() : 1;
  const std::size_t most = test.kind == TestKind::one ? 1 : test.parts.size();
  if (yes + unknown < least || yes > most) return Truth::no;
  return yes >= least && yes + unknown <= most ? Truth::yes : Truth::unknown;
}

Truth Judge::window(const Test& test) {
  const std::optional<Schedule> schedule = schedule_of(*test.timing, false);
  if (!schedule || !core_.clock.is_set()) return Truth::unknown;
  const auto [open, changes] = schedule->window_at(core_.wall());
  core_.wake_for(core_.clock.elapsed_at(changes), evaluation_.wake);
  // A window that opened or shut in an outage fell due then, like any timer.
  if (test.memory != kNone && std::exchange(memories_[test.memory].output, truth_from(open)) != truth_from(open)) {
    evaluation_.stale |= core_.starting;
  }
  return truth_from(open);
}

Truth Judge::happening(const Test& test) {
  const config::Event& event = *test.event;
  listen(event);
  const bool now =
      event.timing ? due(event).has_value() : current_ != nullptr && match(event, *current_, false).has_value();
  pulsed_ |= now;
  saw_event_ |= now;
  return truth_from(now);
}

void Judge::begin_count(Memory& memory) const {
  memory.since = core_.now();
  memory.begun = core_.state.counters.sequence;
  memory.origin = core_.origin;
}

bool Judge::elapsed(const Memory& memory, const config::Field& duration) {
  const Millis deadline = memory.since + evaluation_.duration(duration);
  const bool is_over = core_.takes_turn(deadline, evaluation_.wake);
  if (is_over) core_.stem_from(memory.origin);
  if (is_over && core_.spans_unknown_outage(memory.begun)) core_.stem_from(Origin::late);
  evaluation_.stale |= !is_over && deadline <= core_.now();
  return is_over;
}

/// Every option holds its input's last known verdict while that is unknown.
Truth Judge::timed(const Test& test) {
  const Truth input = verdict(test.parts[0]);
  Memory& memory = memories_[test.memory];
  const Truth before = hold(memory.input, input);
  const bool is_true = memory.input == Truth::yes;
  const bool rose = is_true && before != Truth::yes;
  const bool fell = memory.input == Truth::no && before == Truth::yes;
  if (evaluation_.trail != nullptr && (rose || fell)) note_count(test, memory, rose);
  bool result = false;
  switch (test.kind) {
    // A first value is not a rise that counts.
    case TestKind::count: result = count(test, memory, rose && before == Truth::no); break;
    case TestKind::after: result = sequence(test, memory, rose); break;
    case TestKind::held: result = held(test, memory, rose); break;
    case TestKind::brief:
      if (rose) begin_count(memory);
      result = fell ? core_.now() - memory.since < evaluation_.duration(test.duration)
                    : !is_true && memory.output == Truth::yes;
      break;
    case TestKind::until:
      hold(memory.other, verdict(test.parts[1]));
      if (memory.other == Truth::yes) return Truth::no;
      result = is_true || memory.output == Truth::yes;
      break;
    case TestKind::pulse: result = pulse(test, memory, rose); break;
    default: return linger(test, memory, fell);
  }
  return memory.input == Truth::unknown ? Truth::unknown : truth_from(result);
}

void Judge::note_count(const Test& test, const Memory& memory, bool rose) {
  const bool begins =
      rose ? test.kind == TestKind::held || test.kind == TestKind::pulse : test.kind == TestKind::linger;
  const bool breaks = !rose && test.kind == TestKind::held && memory.output != Truth::yes;
  if (begins || breaks)
    evaluation_.trail->counts.push_back(
        {&test, evaluation_.duration(test.duration), breaks ? core_.now() - memory.since : -1});
}

/// `since` is when the count began. `other` is whether it was being held at its start last time.
bool Judge::held(const Test& test, Memory& memory, bool rose) {
  const bool restarts = test.parts.size() > 1 && verdict(test.parts[1]) == Truth::yes;
  const bool released = test.parts.size() > 1 && std::exchange(memory.other, truth_from(restarts)) == Truth::yes;
  if (rose || (released && !restarts)) begin_count(memory);
  return memory.input == Truth::yes && !restarts &&
         ((!rose && memory.output == Truth::yes) || elapsed(memory, test.duration));
}

/// `marks` are the recent rises. Those that complete a count do not go towards the next.
bool Judge::count(const Test& test, Memory& memory, bool rose) {
  if (!rose) return memory.input == Truth::yes && memory.output == Truth::yes;
  const Millis oldest = core_.now() - evaluation_.duration(test.duration);
  std::erase_if(memory.marks, [&](Millis mark) { return mark <= oldest; });
  memory.marks.push_back(core_.now());
  if (memory.marks.size() < test.index) return false;
  memory.marks.clear();
  return true;
}

/// `since` is when the test that must come first rose.
bool Judge::sequence(const Test& test, Memory& memory, bool rose) {
  const bool first_was_true = hold(memory.other, verdict(test.parts[1])) == Truth::yes;
  if (memory.other == Truth::yes && !first_was_true) begin_count(memory);
  if (!rose) return memory.input == Truth::yes && memory.output == Truth::yes;
  return first_was_true && memory.other == Truth::yes &&
         (!test.duration.is_given() || core_.now() - memory.since <= evaluation_.duration(test.duration));
}

/// `since` is when the pulse, or the break after it, began. One mark counts the pulses of a train.
bool Judge::pulse(const Test& test, Memory& memory, bool rose) {
  const auto begin = [&](Millis number) {
    memory.active = true;
    begin_count(memory);
    memory.marks = {number};
    core_.wake_for(core_.now() + std::max<Millis>(evaluation_.duration(test.duration), 1), evaluation_.wake);
    return true;
  };
  if (memory.active) {
    if (memory.since == core_.now()) return begin(memory.marks.empty() ? 1 : memory.marks[0]);
    if (!elapsed(memory, test.duration)) return true;
    memory.active = false;
    begin_count(memory);
  }
  if (rose) return begin(1);
  const bool repeats = test.gap && memory.input == Truth::yes && !memory.marks.empty() &&
                       (test.index == 0 || memory.marks[0] < test.index);
  if (!repeats) return false;
  if (memory.since < core_.now()) return elapsed(memory, *test.gap) && begin(memory.marks[0] + 1);
  core_.wake_for(core_.now() + std::max<Millis>(evaluation_.duration(*test.gap), 1), evaluation_.wake);
  return false;
}

/// While `active`, `since` is when the test fell, or when the watch for a first event began.
Truth Judge::linger(const Test& test, Memory& memory, bool fell) {
  if (memory.input != Truth::no) {
    memory.active = false;
    return memory.input;
  }
  if (fell || (memory.output == Truth::unknown && !memory.active && has_unknown_past(test.parts[0]))) {
    memory.active = true;
    begin_count(memory);
  }
  if (memory.active && !elapsed(memory, test.duration)) return memory.output;
  memory.active = false;
  return Truth::no;
}

}  // namespace lamplighter::engine
