#include "engine/trace/alerts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/text/unicode.hpp"

namespace lamplighter::engine {
namespace {

constexpr std::size_t kMostAlerts = 200;
constexpr std::size_t kLongestAlert = 4'000;

}  // namespace

bool Alerts::has(std::string_view key) const { return std::ranges::find(all(), key, &Alert::key) != all().end(); }

void Alerts::raise(const std::string& key, const std::string& message, Severity severity) {
  Alert added{key, severity, house_.unloggable.redact(message), clock_.wall()};
  added.message.resize(expr::byte_of_character(added.message, kLongestAlert));
  std::vector<Alert>& alerts = edit();
  const auto same = std::ranges::find(alerts, key, &Alert::key);
  const bool repeats = same != alerts.end() && same->message == added.message;
  if (repeats) added.count += same->count;
  if (same != alerts.end()) alerts.erase(same);
  // A stream of messages must not push a fault off the list.
  if (alerts.size() == kMostAlerts) {
    const auto oldest = std::ranges::find(alerts, Severity::info, &Alert::severity);
    alerts.erase(oldest != alerts.end() ? oldest : alerts.begin());
  }
  // A fault that keeps coming back is logged once, and counted.
  if (!repeats) step_.emit(Log{severity, added.message, severity >= Severity::warning});
  alerts.push_back(std::move(added));
}

void Alerts::warn_here(const std::string& key, const std::string& message) {
  const std::string where = house_.sources.cite_shortly(tracer_.place());
  warn(key, where.empty() ? message : where + ": " + message);
}

void Alerts::update(const std::string& key, const std::string& message) {
  if (!has(key)) return warn(key, message);
  std::ranges::find(edit(), key, &Alert::key)->message = house_.unloggable.redact(message);
  step_.log(Severity::warning, message);
}

void Alerts::clear(std::string_view key) {
  if (has(key)) std::erase_if(edit(), [&](const Alert& alert) { return alert.key == key; });
}

void Alerts::post_message(const std::string& text) {
  raise(fmt::format("message {}", counters_.next()), text, Severity::info);
}

std::string Alerts::fault(Place place, std::string_view owner, const std::string& problem) {
  const std::string where = house_.sources.cite_shortly(place);
  std::string message = fmt::format("{}: in {}: {}", where, owner, problem);
  raise(fmt::format("fault {} {}", where, owner), message);
  tracer_.fault(place, owner, house_.unloggable.redact(problem));
  return message;
}

std::string Alerts::fault(Place place, std::string_view owner, const expr::Error& error) {
  return fault(house_.place_of(error, place), owner,
               error.what() + (error.hint.empty() ? "" : " (" + error.hint + ')'));
}

std::string Alerts::hold_back(const std::string& subject, const std::string& what) {
  std::string reason =
      fmt::format("{} was held back: it is guarded, and {}", what,
                  step_.origin() == Origin::load ? "only loading, editing or enabling rules called for it"
                                                 : "an outage has made it late");
  warn_here("held " + subject, reason);
  return reason;
}

}  // namespace lamplighter::engine
