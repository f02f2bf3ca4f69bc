#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "engine/probe.hpp"
#include "engine/step/startup.hpp"
#include "engine/step/step.hpp"
#include "model/hash.hpp"

namespace lamplighter::engine {

/// A hash of what can matter later, and a list of the deadlines. Leaving out too much would make `verify` claim a
/// proof that it has not got; leaving in too much only makes it give up on one. So each owner takes its rows apart
/// with a structured binding, which stops compiling when a field is added.
class Digest {
 public:
  struct Lists {
    std::vector<Deadline>& deadlines;
    std::vector<Probe::Site>& sites;
    std::vector<Probe::CalendarSite>& calendar;
  };

  Digest(const Scope& scope, Millis now, bool minds_origin, const Startup& startup, Lists lists)
      : scope{scope}, now{now}, minds_origin{minds_origin}, startup_{startup}, lists_{lists} {}

  /// What follows is this watcher's.
  void begin(Probe::Owner owner) { owner_ = owner; }

  template <class... Numbers>
  void add(Numbers... numbers) {
    ((hash_ = std::rotl((hash_ ^ static_cast<std::uint64_t>(numbers)) * 0x9E3779B97F4A7C15U, 29) + 1), ...);
  }
  void origin(Origin given) {
    if (minds_origin) add(given);
  }
  /// Sequence numbers matter only by their order.
  void order(Sequence sequence) { sequences_.push_back(sequence); }
  void value(const Value& given) {
    add(given.type(), given.items().size() + given.members().size() + (given.is_missing() ? 1 : 0));
    if (given.is_bool()) add(given.as_bool());
    if (given.is_entity()) add(given.as_entity());
    if (given.is_number()) add(expr::Random{std::bit_cast<std::uint64_t>(given.as_number())}.next());
    if (given.is_string()) add(config::fingerprint(given.as_text()));
    for (const Value& item : given.items()) timeless(item);
    for (const auto& [key, member] : given.members()) {
      value(key);
      timeless(member);
    }
  }

  /// That `length` after the time in `kept`, the engine behaves otherwise. `deadline.name` need only set it apart from
  /// the owner's others, and `also` is a time that goes with it. Returns whether that is still to come.
  bool deadline(const Millis& kept, Millis length, Deadline deadline, const Millis* also = nullptr) {
    deadline.left = kept == kNever ? kNever : kept + length - now;
    if (deadline.left > 0 && kept != kNever) {
      deadline.name = config::combine((std::uint64_t{owner_.index} << 2U) | owner_.kind, deadline.name);
      add(deadline.name);
      lists_.deadlines.push_back(deadline);
      lists_.sites.push_back({owner_, {&kept, also}});
      return true;
    }
    // What has fallen due in an outage is taken up in order, once the start is over.
    if (deadline.wakes && kept != kNever && kept != kLongAgo)
      add(deadline.name, startup_.is_starting() ? std::min<Millis>(kept + length - startup_.started_at(), 1) : 1);
    return false;
  }
  [[nodiscard]] Millis length_of(const config::Field& duration) const {
    const auto found = scope.lengths.find(&duration);
    return found == scope.lengths.end() ? 0 : found->second;
  }
  void window() { lists_.calendar.push_back({owner_}); }
  void schedule(const config::Timing& timing, const config::OptionState& memory) {
    add(memory.marks.empty());
    lists_.calendar.push_back({owner_, &timing, &memory});
  }

  void startup() {
    add(startup_.is_starting(), startup_.held().size());
    for (const auto& [instance, trigger] : startup_.held()) {
      add(instance);
      timeless(trigger);
    }
    for (const EntityId id : scope.entities) add(startup_.is_starting() && startup_.is_unheard(id));
  }
  [[nodiscard]] std::uint64_t loads() const { return startup_.loads(); }

  std::uint64_t finish() {
    std::vector<Sequence> ranks = sequences_;
    std::ranges::sort(ranks);
    for (const Sequence each : sequences_) add(std::ranges::lower_bound(ranks, each) - ranks.begin());
    return expr::Random{hash_}.next();
  }

  const Scope& scope;
  const Millis now;
  /// Something in the scope is guarded.
  const bool minds_origin;
  bool is_complete = true;

  /// A trigger has times in it, also under `before` and `after`. No house that reads those is proved.
  void timeless(const Value& given) {
    const bool is_trigger = given["kind"].is_string() && given["at"].is_number();
    if (!is_trigger && !(given["actor"].is_string() && given["before"].is_object())) return value(given);
    for (const auto& [key, member] : given.members()) {
      value(key);
      if (!config::lists_word("at due before after", key.as_text())) timeless(member);
    }
  }

 private:
  const Startup& startup_;
  Lists lists_;
  Probe::Owner owner_;
  std::uint64_t hash_ = 0;
  std::vector<Sequence> sequences_;
};

}  // namespace lamplighter::engine
