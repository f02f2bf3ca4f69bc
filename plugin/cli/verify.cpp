#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "api/dashboard/files.hpp"
#include "cli/commands.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "rehearse/scenarios.hpp"
#include "verify/findings.hpp"

namespace lamplighter::cli {
namespace {

using namespace std::chrono_literals;
using expr::Value;
using verify::Proof;
using Clock = std::chrono::steady_clock;

/// On a terminal it is one line that changes; in a log, a line now and then.
class Progress {
 public:
  void show(const std::string& name, const std::string& text) {
    if (Clock::now() - last_ < (is_terminal_ ? 200ms : 2s)) return;
    last_ = Clock::now();
    fmt::print(stderr, "{}{}: {}{}", is_terminal_ ? "\r\033[K" : "", name, text, is_terminal_ ? "" : "\n");
  }
  void clear() const {
    if (is_terminal_) fmt::print(stderr, "\r\033[K");
  }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point last_ = Clock::now();
};

/// Shares a budget among a house's invariants and the search for findings. What one leaves goes to the next.
class Verifier {
 public:
  Verifier(const config::House& house, fs::path path, config::LoadOptions load, const VerifyChoices& choices)
      : house_{house},
        path_{std::move(path)},
        load_{std::move(load)},
        choices_{choices},
        end_{Clock::now() + std::chrono::milliseconds{expr::parse_duration(choices.budget)}} {
    for (std::uint32_t id = 0; id < house.invariants.size(); ++id) {
      if (choices.only.empty() || house.invariants[id].name == choices.only) invariants.push_back(id);
    }
    if (invariants.empty() && !choices.only.empty())
      throw std::runtime_error{path_.string() + " has no invariant " + expr::in_quotes(choices.only)};
    left_ = invariants.size();
  }

  /// It comes first, and has a quarter of the budget if there are invariants.
  verify::Findings findings() {
    if (!choices_.only.empty()) return {};
    return with_share("looking at", invariants.empty() ? 1 : 4,
                      [&](const verify::Options& options) { return verify::look_for_trouble(house_, options); });
  }

  Proof prove(std::uint32_t id) {
    return with_share(house_.invariants[id].name, left_--,
                      [&](const verify::Options& options) { return verify::prove(house_, id, options); });
  }

  std::vector<std::uint32_t> invariants;

 private:
  template <class Work>
  std::invoke_result_t<Work, verify::Options> with_share(const std::string& name, std::size_t shares,
                                                         const Work& work) {
    const Clock::time_point began = Clock::now();
    const std::chrono::duration<double> share = std::max<Clock::duration>((end_ - began) / shares, 1ms);
    auto result = work({.spent = [&] { return (Clock::now() - began) / share; },
                        .run =
                            [&](const std::string& text) {
                              return rehearse::run_scenario_text(path_, text, {.load = load_}).front().failure;
                            },
                        .progress = [&](const std::string& text) { progress_.show(name, text); },
                        .seed = choices_.seed,
                        .walks = choices_.walks});
    progress_.clear();
    return result;
  }

  const config::House& house_;
  fs::path path_;
  config::LoadOptions load_;
  const VerifyChoices& choices_;
  Clock::time_point end_;
  std::size_t left_ = 0;
  Progress progress_;
};

/// Prints lines as YAML comments, and at the end the scenarios, so that all of it is a file of scenarios.
class Report {
 public:
  explicit Report(const config::House& house) : house_{house} {}

  void say(const std::string& head, const std::vector<std::string>& lines = {}, const std::string& scenario = {}) {
    std::string text = head;
    for (const std::string& line : lines) text += "\n  " + line;
    std::string commented = "# ";
    for (const char byte : house_.secrets.redact(text))
      commented += byte == '\n' ? std::string{"\n# "} : std::string{byte};
    fmt::print("{}\n", commented);
    std::ignore = std::fflush(stdout);
    if (!scenario.empty()) scenarios_ += scenarios_.empty() ? scenario : scenario.substr(scenario.find('\n') + 1);
  }
  void finish() const { fmt::print("{}", scenarios_); }

 private:
  const config::House& house_;
  std::string scenarios_;
};

Value story_as_value(const config::House& house, const verify::Story& story) {
  constexpr std::array kKinds{"start", "input", "fault", "command", "outcome"};
  expr::Items timeline;
  for (const auto& [wall, kind, text] : story.timeline) {
    timeline.push_back(Value::object({{"at", wall},
                                      {"time", expr::format_time("%a %e %b %T", wall, house.zone)},
                                      {"kind", kKinds[static_cast<std::size_t>(kind)]},
                                      {"text", text}}));
  }
  return Value::object({{"scenario", story.scenario}, {"timeline", Value::array(std::move(timeline))}});
}

}  // namespace

int verify_house(const Installation& installation, const fs::path& path, const VerifyChoices& choices) {
  // By Proof::Kind.
  constexpr std::array kVerdicts{"proved, for", "proved but for long outages, for",
                                 "not broken, but not proved. It was tried on",
                                 "BROKEN. The scenario below comes to: "};
  const std::shared_ptr<const config::House> house = installation.load(path);
  Verifier verifier{*house, path, installation.load_options(), choices};
  Report report{*house};
  const verify::Findings findings = verifier.findings();
  bool is_broken = false;
  for (const std::uint32_t id : verifier.invariants) {
    const config::Invariant& invariant = house->invariants[id];
    const Proof proof = verifier.prove(id);
    is_broken |= proof.kind == Proof::Kind::broken;
    report.say(fmt::format("{}: {}{}", invariant.name, kVerdicts[static_cast<std::size_t>(proof.kind)],
                           proof.kind == Proof::Kind::broken ? invariant.text : ""),
               proof.lines, proof.story.scenario);
  }
  for (const verify::Finding& each : findings.found)
    report.say(fmt::format("warning: {} ({})", each.name, house->sources.cite_shortly(each.place)), {each.text},
               each.story.scenario);
  if (findings.found.empty() && choices.only.empty() && verifier.invariants.empty())
    report.say("Nothing was found that stays on, fights, never fires, or unlocks by accident.");
  if (findings.skipped > 0)
    report.say(fmt::format("The time ran out before {} of the devices and rules were looked at.", findings.skipped));
  report.finish();
  return is_broken ? kFault : kFine;
}

Value verify_as_value(const config::House& house, const fs::path& path, const config::LoadOptions& load) {
  constexpr std::array kVerdicts{"proved", "proved_for_restarts", "undecided", "broken"};
  constexpr std::array kFindings{"stays_on", "fight", "never_fires", "guarded"};
  const VerifyChoices choices;
  Verifier verifier{house, path, load, choices};
  const auto placed = [&](Value item, config::Place place, const verify::Story& story) {
    if (place.file == config::kNone) place = {0, 0};
    item.as_object().set("file", api::path_in_house(path, house.sources.files()[place.file].path));
    item.as_object().set("line", house.sources.position(place).line);
    if (!story.scenario.empty()) item.as_object().set("story", story_as_value(house, story));
    return item;
  };
  expr::Items findings;
  const verify::Findings all = verifier.findings();
  for (const verify::Finding& each : all.found) {
    findings.push_back(placed(
        Value::object(
            {{"kind", kFindings[static_cast<std::size_t>(each.kind)]}, {"name", each.name}, {"text", each.text}}),
        each.place, each.story));
  }
  expr::Items invariants;
  for (const std::uint32_t id : verifier.invariants) {
    const config::Invariant& invariant = house.invariants[id];
    const Proof proof = verifier.prove(id);
    invariants.push_back(placed(Value::object({{"name", invariant.name},
                                               {"text", invariant.text},
                                               {"verdict", kVerdicts[static_cast<std::size_t>(proof.kind)]},
                                               {"lines", Value::array({proof.lines.begin(), proof.lines.end()})}}),
                                invariant.place, proof.story));
  }
  return Value::object({{"invariants", Value::array(std::move(invariants))},
                        {"findings", Value::array(std::move(findings))},
                        {"skipped", all.skipped}});
}

}  // namespace lamplighter::cli
