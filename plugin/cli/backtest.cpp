#include "moving/backtest.hpp"

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/evidence_text.hpp"
#include "expr/time/time_text.hpp"
#include "host/home.hpp"
#include "host/system/system.hpp"
#include "moving/hindsight.hpp"
#include "moving/hub_client.hpp"
#include "store/why/why.hpp"

namespace lamplighter::cli {

using expr::Value;

namespace {

constexpr expr::Millis kLongestBacktest = 90 * expr::kDay;

/// Has `work` go through the past of the house's Home Assistant.
template <class Work>
Value with_past(const std::shared_ptr<const config::House>& house, const std::string& since, Work work) {
  const config::Adapter& adapter = home_assistant_of(*house);
  const expr::Millis now = host::read_clocks().wall;
  if (now - store::parse_moment(since, now, house->zone).first > kLongestBacktest)
    throw std::runtime_error{"a back-test begins at most 90 days ago"};
  moving::HubClient hub{adapter.settings};
  const Value settings = hub.ask(Value::object({{"type", "get_config"}}));
  const host::Home home{expr::to_text(settings["time_zone"]), config::Location{expr::to_number(settings["latitude"]),
                                                                               expr::to_number(settings["longitude"])}};
  const std::shared_ptr<const config::House> placed = home.applied_to(house);
  const expr::Millis from = store::parse_moment(since, now, placed->zone).first;
  if (from >= now) throw std::runtime_error{"a back-test begins in the past"};
  Value report = work(
      placed, [&](const Value& command) { return hub.ask(command); },
      moving::BacktestOptions{adapter.name, same_data(settings["unit_system"]["temperature"], "°F"), from, now});
  report.as_object().set("zone", placed->zone.name);
  return report;
}

}  // namespace

Value backtest_as_value(const std::shared_ptr<const config::House>& house, const std::string& since) {
  return with_past(house, since, moving::backtest);
}

Value hindsight_as_value(const std::shared_ptr<const config::House>& house, const std::string& rule,
                         const std::string& since) {
  return with_past(house, since,
                   [&](const auto& placed, const moving::AskHub& ask, const moving::BacktestOptions& options) {
                     return moving::hindsight(*placed, rule, ask, options);
                   });
}

int backtest(const Installation& installation, const PastOptions& options, const fs::path& report_file) {
  const Value report = backtest_as_value(installation.load(options.house), options.since);
  write_report(report_file, report);
  EvidenceText text{report["zone"]};
  for (const Value& item : report["items"].items()) text.add(item["rule"], item);
  fmt::print("{}", text.whole());
  for (const Value& note : report["notes"].items()) fmt::print("{}\n", expr::to_text(note));
  return kFine;
}

}  // namespace lamplighter::cli
