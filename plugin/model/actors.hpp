#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lamplighter::config {

/// Who made a change. One that a hub does not explain is a person's.
enum class Actor : std::uint8_t {
  person,
  rule,        ///< A rule's write, or a device's answer to it.
  automation,  ///< One of the hub's own.
  call,        ///< A side effect of something that the house sent: a `call`, or a command to a group or scene.
  outside,     ///< Only as an event's `by`: any but a rule.
};

inline constexpr auto kActorNames =
    std::to_array<std::string_view>({"person", "rule", "automation", "call", "outside"});

inline std::string_view name_of(Actor actor) { return kActorNames[static_cast<std::size_t>(actor)]; }
/// `rule` or `outside`.
inline std::string_view side_of(Actor actor) { return name_of(actor == Actor::rule ? actor : Actor::outside); }
/// Whether one change can fit both.
inline bool overlap(Actor one, Actor other) {
  return one == other || ((one == Actor::outside || other == Actor::outside) && side_of(one) == side_of(other));
}
/// `person` for a name that is none.
inline Actor actor_named(std::string_view name) {
  for (const Actor each : {Actor::rule, Actor::automation, Actor::call}) {
    if (name == name_of(each)) return each;
  }
  return Actor::person;
}

}  // namespace lamplighter::config
