#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/adapter.hpp"

namespace lamplighter::adapters {

/// What may cure the loss of a hub.
enum class Cure : std::uint8_t {
  time,      ///< It may be back at any moment.
  settings,  ///< Somebody has to correct a password, a certificate or an address.
  token,     ///< The same, and the hub bans those who keep trying.
};

/// Whom a hub's protocol tells what it learns. The protocol itself has no socket and no clock.
class Reporter {
 public:
  Reporter() = default;
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  virtual ~Reporter() = default;

  /// The readings have the hub's own ids, without the adapter's name.
  virtual void report(std::vector<engine::Reading> readings) = 0;
  /// Removes the devices that the engine knows of, and the hub no longer lists.
  virtual void keep_only(const std::function<bool(std::string_view id)>& is_listed) = 0;
  /// The same for just the devices that the house names, each of which then has an alert.
  virtual void report_missing(const std::function<bool(std::string_view id)>& /*is_listed*/) {}
  /// Whether the house has ever known a state of this device.
  [[nodiscard]] virtual bool has_had_state(std::string_view /*id*/) const { return true; }
  virtual void submit(engine::Input input) = 0;
  /// A command will not come true. With no reason, a later one has taken its place.
  virtual void give_up(const std::string& id, const Value& setting, const std::string& reason) = 0;
  /// Whether a command to this device is still to be confirmed.
  [[nodiscard]] virtual bool awaits(std::string_view /*id*/) const { return true; }
  /// The latest unconfirmed command to each device that has one, by the device's id.
  [[nodiscard]] virtual std::vector<std::pair<std::string, Value>> unconfirmed() const = 0;
  /// The hub has worked through a device's commands. If it ended where the last asks, the others get no echo.
  virtual void worked_through(const std::string& id) = 0;
  /// See Port::locate. The degrees are as the hub gives them.
  virtual void locate(const std::string& /*zone*/, const Value& /*latitude*/, const Value& /*longitude*/) {}
  /// See Port::note_catalogue and Port::is_survey.
  virtual void note_catalogue() {}
  [[nodiscard]] virtual bool is_survey() const { return false; }
  /// See Port::note_original.
  virtual void note_original(const OriginalAct& /*act*/) {}
  /// An attribute of a device as the engine has it, perhaps from an earlier run.
  [[nodiscard]] virtual Value known_attribute(std::string_view /*id*/, std::string_view /*name*/) const { return {}; }
  /// All devices have been reported.
  virtual void caught_up() = 0;
  /// The connection is of no more use, and is closed once the caller has returned.
  virtual void lost(const std::string& problem, Cure cure) = 0;
  /// Something is wrong with one message or command. Repeats about one subject are not logged.
  virtual void complain(const std::string& subject, const std::string& problem) = 0;
};

}  // namespace lamplighter::adapters
