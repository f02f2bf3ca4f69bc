#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "adapters/home_assistant/assistance.hpp"

namespace lamplighter::adapters::hass {

/// The calls that are written in one automation. The hub puts those that a script or a group then makes down to the
/// same run, and this tells them apart.
class WrittenCalls {
 public:
  /// With no configuration, every call may be its own.
  explicit WrittenCalls(const Value& configuration = {});

  [[nodiscard]] bool has(const std::string& service, const Value& data) const;

 private:
  struct Site {
    /// Empty if a template gives it.
    std::string service;
    /// The action as JSON, in which to look for entity ids; empty if they are not all written out.
    std::string text;
  };

  void gather(const Value& part);

  bool is_known_;
  std::vector<Site> sites_;
};

/// The ids under `entity_id` in a call's data, which may be a list or have commas. They are sorted.
std::vector<std::string> entity_ids_in(const Value& data);

/// Follows what the automations that rules replace are doing, and tells the reporter.
class Originals {
 public:
  Originals(std::string name, Reporter& reporter, Assistance::Ask ask)
      : name_{std::move(name)}, reporter_{reporter}, ask_{std::move(ask)} {}

  /// By the hub's own ids.
  void set_wanted(std::set<std::string> automations) { wanted_ = std::move(automations); }
  void subscribe();
  void on_disconnected();
  /// Returns whether the event was for this.
  bool take_event(std::int64_t id, const Value& event);

 private:
  void read_configurations();

  std::string name_;
  Reporter& reporter_;
  Assistance::Ask ask_;
  std::set<std::string> wanted_;
  std::set<std::int64_t> subscriptions_;
  std::map<std::string, WrittenCalls> written_;
  /// The automation of each recent run, by its context.
  std::map<std::string, std::string> runs_;
  std::deque<std::string> oldest_first_;
};

}  // namespace lamplighter::adapters::hass
