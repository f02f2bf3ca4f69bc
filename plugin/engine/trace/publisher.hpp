#pragma once

#include "engine/trace/alerts.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {

/// `{ok, value, error}`; it is ok if there is no error.
inline Value make_result(const Value& value, const std::string& error = {}) {
  return expr::freeze(
      Value::object({{"ok", error.empty()}, {"value", value}, {"error", error.empty() ? Value{} : Value{error}}}));
}

struct PublisherUses {
  Counters& counters_;
  Scheduler& scheduler_;
  Tracer& tracer_;
  Alerts& alerts_;
};

/// The one way onto the agenda for an occurrence, which is numbered and traced on the way.
class Publisher : Uses<PublisherUses> {
 public:
  using Uses::Uses;

  /// Returns its note. `is_unused` is for a device that no rule uses.
  NoteId publish(Occurrence occurrence, bool is_unused = false) {
    occurrence.sequence = counters_.next();
    if (tracer_.is_on()) occurrence.note = tracer_.occurred(occurrence, is_unused);
    const NoteId note = occurrence.note;
    scheduler_.add(std::move(occurrence));
    return note;
  }

  /// Tells those who wait for `tickets` how it went. If nobody does, a failure becomes an alert with `alert_key`.
  void resolve(const std::vector<std::uint64_t>& tickets, const std::string& error = {},
               const std::string& alert_key = {}) {
    bool is_heard = false;
    for (const std::uint64_t ticket : tickets) {
      is_heard |= scheduler_.tickets().of(ticket) != kNone;
      publish({.kind = Occurrence::Kind::result, .data = make_result({}, error), .ticket = ticket});
    }
    if (!is_heard && !error.empty() && !alert_key.empty()) alerts_.warn(alert_key, error);
  }
};

}  // namespace lamplighter::engine
