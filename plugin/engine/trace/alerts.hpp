#pragma once

#include <string>
#include <vector>

#include "engine/trace/tracer.hpp"

namespace lamplighter::engine {

struct AlertsUses {
  const House& house_;
  const Clock& clock_;
  UndoLog& undo_;
  Unsaved& unsaved_;
  Counters& counters_;
  Step& step_;
  Tracer& tracer_;
};

/// The alert list. Raising an alert also logs it.
class Alerts : Uses<AlertsUses> {
 public:
  using Uses::Uses;

  /// Oldest first.
  [[nodiscard]] const std::vector<Alert>& all() const { return *list_; }
  [[nodiscard]] bool has(std::string_view key) const;

  void raise(const std::string& key, const std::string& message, Severity severity = Severity::error);
  void warn(const std::string& key, const std::string& message) { raise(key, message, Severity::warning); }
  /// With the place of the action that is running, if one is.
  void warn_here(const std::string& key, const std::string& message);
  /// Brings the words of a standing alert up to date, which is no new alert. Raises it if it does not stand.
  void update(const std::string& key, const std::string& message);
  void clear(std::string_view key);
  /// Puts the text of a `notify` on the list.
  void post_message(const std::string& text);
  /// Raises an alert that names the place and the owner. Returns its message.
  std::string fault(Place place, std::string_view owner, const std::string& problem);
  std::string fault(Place place, std::string_view owner, const expr::Error& error);
  /// Says that a guarded command does not leave in this step, and returns why. `what` names the command.
  std::string hold_back(const std::string& subject, const std::string& what);

  void restore(Alert alert) { edit().push_back(std::move(alert)); }

 private:
  std::vector<Alert>& edit() {
    unsaved_.alerts = true;
    return list_.edit();
  }

  Undoable<std::vector<Alert>> list_{undo_};
};

}  // namespace lamplighter::engine
