#include "net/loop.hpp"

#include <openssl/crypto.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace lamplighter::net {

namespace asio = boost::asio;
using boost::system::error_code;

struct Loop::Inside {
  void wait_for_signal() {
    signals.async_wait([this](error_code error, int signal) {
      if (error) return;
      wait_for_signal();
      on_signal(signal);
    });
  }

  asio::io_context context{1};
  asio::signal_set signals{context};
  std::function<void(int)> on_signal;
};

Loop::Loop() : inside_{std::make_unique<Inside>()} {
  // A thread that is still connecting when the program ends would crash in OpenSSL's clean-up.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
}
Loop::~Loop() = default;

void Loop::run() {
  const auto busy = asio::make_work_guard(inside_->context);
  inside_->context.restart();
  inside_->context.run();
}

void Loop::stop() { inside_->context.stop(); }
void Loop::post(std::function<void()> task) { asio::post(inside_->context, std::move(task)); }
asio::io_context& Loop::context() { return inside_->context; }

void Loop::on_signals(const std::vector<int>& signals, std::function<void(int)> handle) {
  for (const int signal : signals) inside_->signals.add(signal);
  inside_->on_signal = std::move(handle);
  inside_->wait_for_signal();
}

struct Timer::Inside {
  explicit Inside(asio::io_context& context) : timer{context} {}

  asio::steady_timer timer;
  std::function<void()> action;
  /// A wait that has already ended cannot be cancelled, so it is told apart by this.
  std::uint64_t generation = 0;
};

Timer::Timer(Loop& loop) : inside_{std::make_shared<Inside>(loop.context())} {}
Timer::~Timer() = default;

void Timer::start(std::chrono::milliseconds delay, std::function<void()> action) {
  inside_->action = std::move(action);
  inside_->timer.expires_after(delay);
  inside_->timer.async_wait([weak = std::weak_ptr{inside_}, generation = ++inside_->generation](error_code /*error*/) {
    const std::shared_ptr<Inside> inside = weak.lock();
    if (inside && inside->generation == generation) std::exchange(inside->action, nullptr)();
  });
}

void Timer::cancel() {
  ++inside_->generation;
  inside_->action = nullptr;
  inside_->timer.cancel();
}

bool Timer::is_running() const { return inside_->action != nullptr; }

struct Watch::Inside : std::enable_shared_from_this<Inside> {
  Inside(asio::io_context& context, int number) : descriptor{context, number} {}

  void wait(asio::posix::descriptor_base::wait_type type, std::function<void()> action) {
    descriptor.async_wait(type, [weak = weak_from_this(), action = std::move(action)](error_code error) {
      if (!weak.expired() && error != asio::error::operation_aborted) action();
    });
  }

  asio::posix::stream_descriptor descriptor;
};

Watch::Watch(Loop& loop, int descriptor) : inside_{std::make_shared<Inside>(loop.context(), descriptor)} {}
Watch::~Watch() { inside_->descriptor.release(); }
void Watch::when_readable(std::function<void()> action) {
  inside_->wait(asio::posix::descriptor_base::wait_read, std::move(action));
}
void Watch::when_writable(std::function<void()> action) {
  inside_->wait(asio::posix::descriptor_base::wait_write, std::move(action));
}

}  // namespace lamplighter::net
