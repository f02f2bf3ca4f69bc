#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/view.hpp"
#include "model/footprint.hpp"
#include "model/schedule.hpp"

namespace lamplighter::rehearse {

/// The part of a house that can affect one invariant, and the inputs worth trying on it.
struct Cone : engine::Scope {
  struct Input {
    enum class Kind : std::uint8_t { device, virtual_switch, variable, press, event };

    Kind kind = Kind::device;
    /// Of the entity or the variable; for an event, its adapter.
    std::uint32_t index = config::kNone;
    std::string name;
    /// Of a device: the attribute that varies, instead of its state.
    std::string attribute;
    /// The first is what a device starts with.
    std::vector<expr::Value> values;
    /// Otherwise it only has its first value.
    bool varies = true;
    /// Any other value would do the same as one of these.
    bool is_complete = true;
    /// Of a device: a write to it from outside may do something else than a report of the same value.
    bool is_written = false;

    [[nodiscard]] std::string title() const { return attribute.empty() ? name : name + '.' + attribute; }
  };

  /// Of all that is in its scope.
  config::Footprint footprint;
  std::vector<Input> inputs;
  /// The time windows of `if`s. No timer marks their edges, since they are only looked at when they are reached.
  std::vector<config::Schedule> windows;
  /// What no search can cover, in words.
  std::vector<std::string> blind_spots;
};

Cone cone_of(const config::House& house, const config::Invariant& invariant);

/// Gives an input the values on either side of each threshold that the cone's expressions hold for it.
void choose_values(const config::House& house, const Cone& cone, Cone::Input& input);

}  // namespace lamplighter::rehearse
