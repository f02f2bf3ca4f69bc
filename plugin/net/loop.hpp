#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <vector>

namespace boost::asio {
class io_context;
}

/// The event loop, without Asio's headers. Everything but Loop::post belongs to the loop's thread.
/// An object's callback is never called after the object is gone.
namespace lamplighter::net {

class Loop {
 public:
  Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  /// Until `stop`.
  void run();
  void stop();
  /// From any thread.
  void post(std::function<void()> task);
  void on_signals(const std::vector<int>& signals, std::function<void(int)> handle);

  boost::asio::io_context& context();

 private:
  struct Inside;
  std::unique_ptr<Inside> inside_;
};

class Timer {
 public:
  explicit Timer(Loop& loop);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  /// Replaces any earlier call.
  void start(std::chrono::milliseconds delay, std::function<void()> action);
  void cancel();
  [[nodiscard]] bool is_running() const;

 private:
  struct Inside;
  std::shared_ptr<Inside> inside_;
};

/// Waits on a file descriptor that somebody else owns.
class Watch {
 public:
  Watch(Loop& loop, int descriptor);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  /// Each calls back once.
  void when_readable(std::function<void()> action);
  void when_writable(std::function<void()> action);

 private:
  struct Inside;
  std::shared_ptr<Inside> inside_;
};

}  // namespace lamplighter::net
