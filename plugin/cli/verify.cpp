#include "verify/verify.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "cli/commands.hpp"
#include "rehearse/scenarios.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::cli {
namespace {

using namespace std::chrono_literals;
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

/// As YAML comments, so that all that is printed is a file of scenarios.
std::string commented(const std::string& lines) {
  std::string text;
  for (const char byte : lines) text += (text.empty() || text.back() == '\n' ? "# " : "") + std::string{byte};
  return text;
}

}  // namespace

int verify_house(const Installation& installation, const fs::path& path, const VerifyChoices& choices) {
  const std::string& only = choices.only;
  using Kind = verify::Proof::Kind;
  const std::shared_ptr<const config::House> house = installation.load(path);
  std::vector<std::uint32_t> chosen;
  for (std::uint32_t id = 0; id < house->invariants.size(); ++id) {
    if (only.empty() || house->invariants[id].name == only) chosen.push_back(id);
  }
  if (chosen.empty())
    throw std::runtime_error{path.string() +
                             (only.empty() ? " has no invariants" : " has no invariant " + expr::in_quotes(only))};
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds{expr::parse_duration(choices.budget)};
  Progress progress;
  std::string scenarios;
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    const config::Invariant& invariant = house->invariants[chosen[at]];
    const Clock::time_point began = Clock::now();
    const std::chrono::duration<double> share = std::max<Clock::duration>((end - began) / (chosen.size() - at), 1ms);
    const verify::Proof proof =
        verify::prove(*house, chosen[at],
                         {.spent = [&] { return (Clock::now() - began) / share; },
                          .run = [&](const std::string& text) { return rehearse::run_scenario_text(path, text, {.load = installation.load_options()}).front().failure; },
.progress = [&](const std::string& text) { progress.show(invariant.name, text); },
                          .seed = choices.seed,
                          .walks = choices.walks});
    progress.clear();
    const std::string verdict = proof.kind == Kind::proved ? "proved, for"
                                : proof.kind == Kind::unbroken
                                    ? "not broken, but not proved. It was tried on"
                                    : "BROKEN. The scenario below comes to: " + invariant.text;
    fmt::print("{}",
               commented(house->secrets.redact(fmt::format("{}: {}\n{}", invariant.name, verdict, std::string{fmt::format("  {}\n", fmt::join(proof.lines, "\n  "))}))));
    std::ignore = std::fflush(stdout);
    if (proof.kind == Kind::broken)
      scenarios += scenarios.empty() ? proof.story.scenario : proof.story.scenario.substr(proof.story.scenario.find('\n') + 1);
  }
  fmt::print("{}", scenarios);
  return scenarios.empty() ? kFine : kFault;
}

}  // namespace lamplighter::cli
