#include "host/draft_checker.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "expr/text/unicode.hpp"

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostAtOnce = 2;
constexpr auto kTimeLimit = 2min;
/// It waits for a hub to read a week from its database.
constexpr auto kBacktestTimeLimit = 20min;

}  // namespace

DraftChecker::Running::Running(const std::string& details) : descriptor{memfd_create("drafts", MFD_CLOEXEC)} {
  if (descriptor >= 0 && write(descriptor, details.data(), details.size()) != std::ssize(details))
    close(std::exchange(descriptor, -1));
}

DraftChecker::Running::~Running() { close(descriptor); }

void DraftChecker::check_draft(const std::string& task, const std::string& details, const api::OnResponse& done,
                               const api::WatchClient& watch) {
  if (command_.empty()) return done(net::error_response(501, "this program cannot check drafts"));
  if (running_.size() >= kMostAtOnce) return done(net::error_response(429, "two drafts are being checked already"));
  const auto running = running_.emplace(running_.end(), details);
  std::vector<std::string> arguments = command_;
  arguments.insert(arguments.end(), {task, fmt::format("/proc/{}/fd/{}", getpid(), running->descriptor)});
  const auto finish = [this, running, done](const Process::Ending& ending) {
    running_.erase(running);
    if (ending.problem.empty()) return done({200, {{"Content-Type", "application/json"}}, ending.output});
    std::string why = expr::repair_utf8(expr::trim(ending.errors));
    if (constexpr std::string_view kLead = "error: "; why.starts_with(kLead)) why.erase(0, kLead.size());
    done(ending.status == 1 ? net::error_response(400, why)
                            : net::error_response(500, "it could not be checked: " + ending.problem));
  };
  running->process = std::make_unique<Process>(
      loop_, std::move(arguments), task == "backtest" || task == "hindsight" ? kBacktestTimeLimit : kTimeLimit, finish,
      Process::Kind::own);
  watch([this, running] { running_.erase(running); });
}

}  // namespace lamplighter::host
