#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "net/loop.hpp"

namespace lamplighter::host {

/// Runs a program without a shell. Destroying it kills the program and whatever that has started.
class Process {
 public:
  struct Ending {
    /// -1 if it did not exit by itself.
    int status = -1;
    std::string output;
    std::string errors;
    /// Why it counts as failed; empty if it exited with 0.
    std::string problem;
  };

  /// Only a copy of this program gets its environment, which may hold secrets, and may print more than 1 MiB.
  enum class Kind : std::uint8_t { foreign, own };

  /// `arguments` start with the program's path. `done` is called on the loop.
  Process(net::Loop& loop, std::vector<std::string> arguments, std::chrono::milliseconds timeout,
          std::function<void(Ending)> done, Kind kind = Kind::foreign);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

 private:
  std::shared_ptr<std::atomic<bool>> abandoned_ = std::make_shared<std::atomic<bool>>(false);
  std::thread thread_;
};

}  // namespace lamplighter::host
