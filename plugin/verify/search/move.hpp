#pragma once

#include <vector>

#include "engine/messages.hpp"
#include "verify/analysis/flow.hpp"

namespace lamplighter::verify {

/// One thing that can happen to a house under verification.
struct Move {
  enum class Kind : std::uint8_t {
    begin,    ///< The first start, in the phase `subject`.
    connect,  ///< The hub `subject` reports its devices.
    report,
    write,   ///< From outside; or a press, an event or a message.
    answer,  ///< The device `subject` carries out its command.

    result,  ///< What was sent has succeeded.
    failure,
    restart,
    wait,
  };

  /// What a device can report besides its values.
  enum Special : std::uint16_t { unavailable = 0xFFFD, stateless, as_it_is };
  struct Change {
    /// Positions in the cone's inputs, and in that one's values.
    std::uint16_t input = 0;
    std::uint16_t value = 0;
  };

  Kind kind = Kind::wait;
  std::uint32_t subject = kNone;
  std::vector<Change> changes = {};
  engine::Reading::Kind how = engine::Reading::Kind::live;
  std::optional<config::Actor> by = {};

  /// For a wait: the deadlines that it ends at, as bits; `subject` is the phase that then begins, if one does. For a
  /// restart: the deadlines that pass meanwhile; `subject` is its arrival in the calendar, if it has one.
  std::uint32_t due = 0;
  /// For a restart: by how much each of those has passed, and whether the engine takes the outage for a long one.
  std::vector<Millis> lateness = {};
  bool is_long = false;
};

/// A move at its wall time.
struct Step {
  Millis wall = 0;
  Move move;
  /// For a restart: how long before that the engine was killed.
  Millis down = 0;
};
using Path = std::vector<Step>;

/// How hostile the world is. Each includes those before it.
enum class Weather : std::uint8_t {
  calm,     ///< One input at a time, and devices that answer at once.
  fickle,   ///< Dropouts, and restarts that take no time.
  rough,    ///< Several inputs at once, late answers, and reports of every kind.
  outages,  ///< Restarts that take any time, and hubs that come back late.
};

}  // namespace lamplighter::verify
