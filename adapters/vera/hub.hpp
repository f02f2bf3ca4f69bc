#pragma once

#include <map>
#include <set>

#include "adapters/vera/device.hpp"
#include "engine/messages.hpp"

namespace lamplighter::adapters::vera {

/// What a hub has: its devices by their numbers, its scenes as `scene_N`, and `housemode`.
class Hub {
 public:
  /// Takes the names, rooms and categories of a `user_data` reply. Its variables only fill gaps,
  /// so that the changes which `status` tells of are still seen as such.
  void take_directory(const Value& reply);
  /// Takes a `status` reply. If it is not `whole`, it lists what has just happened.
  std::vector<engine::Reading> take_status(const Value& reply, bool whole);
  /// Readings for all that is not as it was last reported; or for `everything`.
  std::vector<engine::Reading> survey(bool everything);

  [[nodiscard]] bool has(std::string_view id) const;
  /// Both throw expr::Error.
  [[nodiscard]] std::vector<Action> actions_for(const std::string& id, const Value& setting) const;
  /// `service` is `SERVICE/ACTION`, with the service's whole id or its last part.
  [[nodiscard]] std::vector<Action> actions_for_call(const std::string& service, const Value& ids,
                                                     const Value& data) const;

 private:
  struct Shown {
    Value state;
    Value attributes;
    Value raw;
    bool is_reachable = false;
  };
  struct Scene {
    std::string name;
    std::string area;
    bool active = false;
  };

  /// Returns whether a keypad was pressed.
  static bool merge(Device& device, const Value& states);
  [[nodiscard]] Shown present(const std::string& id) const;
  /// Adds a reading if it is not as it was last reported, or if it `must`, which makes a live one a report.
  void show(const std::string& id, engine::Reading::Kind kind, bool must, std::vector<engine::Reading>& readings);

  std::map<std::string, Device, std::less<>> devices_;
  std::map<std::string, Scene, std::less<>> scenes_;
  std::string mode_;
  std::string degrees_;
  std::map<std::string, Shown> shown_;
};

}  // namespace lamplighter::adapters::vera
