#pragma once

#include <list>
#include <memory>

#include "api/dashboard/dashboard.hpp"
#include "host/system/process.hpp"

namespace lamplighter::host {

/// Has another copy of the program work on a draft of the house, so that nothing in a draft can
/// hold up, or bring down, the house that runs.
class DraftChecker {
 public:
  /// `command` is the program and its first arguments; a task's name and its file follow.
  DraftChecker(net::Loop& loop, std::vector<std::string> command) : loop_{loop}, command_{std::move(command)} {}

  /// See api::DashboardBackend::check_draft.
  void check_draft(const std::string& task, const std::string& details, const api::OnResponse& done,
                   const api::WatchClient& watch);

 private:
  struct Running {
    explicit Running(const std::string& details);
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running();

    /// A file in memory: the drafts never touch the disk.
    int descriptor;
    std::unique_ptr<Process> process;
  };

  net::Loop& loop_;
  std::vector<std::string> command_;
  std::list<Running> running_;
};

}  // namespace lamplighter::host
