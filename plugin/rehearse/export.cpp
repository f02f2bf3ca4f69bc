#include "rehearse/export.hpp"

#include <set>

#include "expr/time/time_text.hpp"
#include "rehearse/exporter.hpp"
#include "rehearse/replay.hpp"

namespace lamplighter::rehearse {
namespace {

using Fidelity = Exporter::Fidelity;

struct Attempt {
  std::string scenario;
  std::string failure = {};
  /// Since when the house has been as it is now, if it was edited in the period; kNever if it has never run.
  Millis unedited_since = 0;
};

Attempt write_period(const std::shared_ptr<const config::House>& house, const Period& period, Millis since,
                     Fidelity fidelity) {
  Replay before{[&](std::uint64_t /*print*/) { return house; }, since};
  std::optional<Exporter> exporter;
  std::set<std::uint64_t> awaited;
  Attempt attempt;
  const Millis end = period.read(since, [&, print = store::fingerprint_of(*house)](const store::Entry& entry) {
    // A scenario can begin neither with devices that have yet to report, nor with an `http` that has yet to answer.
    if (!exporter && entry.now.wall > since && before.engine() != nullptr && !before.engine()->core().is_starting() &&
        awaited.empty())
      exporter.emplace(
          *before.engine(),
          std::max(entry.kind == store::Entry::Kind::start ? 0 : since, before.engine()->core().now().wall), fidelity);
    before.feed(entry);
    if (exporter) exporter->feed(entry, before.engine()->core());
    if (entry.kind == store::Entry::Kind::start) awaited.clear();
    if (const auto* result = std::get_if<engine::input::Result>(&entry.input)) awaited.erase(result->ticket);
    for (const store::Entry::Output& each : entry.outputs) {
      if (each.ticket != 0) awaited.insert(each.ticket);
    }
    if (entry.kind != store::Entry::Kind::input && (entry.house != print || attempt.unedited_since == engine::kNever))
      attempt.unedited_since = entry.house != print ? engine::kNever : entry.now.wall;
  });
  if (!exporter && end > since && before.engine() != nullptr && !before.engine()->core().is_starting())
    exporter.emplace(*before.engine(), std::max(since, before.engine()->core().now().wall), fidelity);
  if (exporter) attempt.scenario = exporter->finish(end);
  return attempt;
}

/// If none passes, it is the plain one.
Attempt plainest(const std::shared_ptr<const config::House>& house, const Period& period, Millis since,
                 const TryScenario& failure_of) {
  std::optional<Attempt> plain;
  for (const Fidelity fidelity : {Fidelity::plain, Fidelity::resumed, Fidelity::literal}) {
    Attempt attempt = write_period(house, period, since, fidelity);
    if (attempt.scenario.empty()) return attempt;
    attempt.failure = failure_of(attempt.scenario);
    if (attempt.failure.empty()) return attempt;
    if (!plain) plain = std::move(attempt);
  }
  return *plain;
}

}  // namespace

std::optional<Export> export_period(const std::shared_ptr<const config::House>& house, const Period& period,
                                    const TryScenario& failure_of) {
  const Attempt whole = plainest(house, period, period.since, failure_of);
  if (whole.scenario.empty()) return std::nullopt;
  if (whole.failure.empty()) return Export{whole.scenario};
  if (whole.unedited_since == engine::kNever)
    return Export{whole.scenario,
                  "the scenario expects what was really sent, and fails on the house as it has been edited since"};
  if (whole.unedited_since > period.since) {
    const Attempt rest = plainest(house, period, whole.unedited_since, failure_of);
    if (!rest.scenario.empty() && rest.failure.empty())
      return Export{
          rest.scenario,
          expr::format_time(
              "the scenario begins at %F %T, when the house was edited: what came before would fail on it now",
              whole.unedited_since, house->zone)};
  }
  return Export{whole.scenario, "the scenario fails:\n" + whole.failure};
}

}  // namespace lamplighter::rehearse
