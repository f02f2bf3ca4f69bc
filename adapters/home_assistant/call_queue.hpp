#pragma once

#include <functional>
#include <list>
#include <map>
#include <string>

#include "engine/messages.hpp"

namespace lamplighter::adapters::hass {

/// Home Assistant carries out service calls side by side, so a later one can overtake a slow one. This holds a call
/// back until the commands before it to the same entity are over; and a rule's `call`, which may concern any entity,
/// until all are. Neither waits for long, since a command may hang.
class CallQueue {
 public:
  struct Job {
    /// Empty for a rule's `call`, for whose end the engine waits.
    std::string entity;
    /// The longest that it waits for one that is under way, from that one's start.
    engine::Millis patience = 0;
    /// Its argument is for `end`.
    std::function<void(std::uint64_t turn)> start;
    bool is_dropped = false;
  };

  void add(Job job) { waiting_.push_back(std::move(job)); }
  void end(std::uint64_t turn);
  /// The jobs that wait for this entity never start.
  void drop_waiting(const std::string& entity);
  /// Starts the jobs whose turn has come. Returns when to call again, unless one ends first.
  engine::Millis start_due(engine::Millis now);
  /// Starts all that wait, so that they can fail.
  void flush();
  [[nodiscard]] std::size_t size() const { return waiting_.size(); }

 private:
  struct Started {
    std::string entity;
    engine::Millis at = 0;
  };

  [[nodiscard]] engine::Millis free_at(const Job& job) const;

  std::list<Job> waiting_;
  /// By turn, so the last is the latest.
  std::map<std::uint64_t, Started> under_way_;
  std::map<std::string, std::uint64_t> latest_;
  std::uint64_t turns_ = 0;
  bool is_starting_ = false;
};

}  // namespace lamplighter::adapters::hass
