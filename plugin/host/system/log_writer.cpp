#include "host/system/log_writer.hpp"

#include <poll.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;

constexpr auto kPatienceWithReader = 100ms;
constexpr auto kPatienceAtExit = 2s;
constexpr std::size_t kMostUnreadBytes = 1U << 20U;

void write_whole(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written > 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (written < 0 && errno == EAGAIN) {
      pollfd room{.fd = descriptor, .events = POLLOUT};
      poll(&room, 1, -1);
    } else if (written == 0 || errno != EINTR) {
      return;
    }
  }
}

}  // namespace

struct LogWriter::Shared {
  void work(int descriptor) {
    std::unique_lock lock{mutex};
    while (true) {
      has_work.wait(lock, [this] { return !waiting.empty() || is_closed; });
      if (waiting.empty()) return;
      const std::string text = std::exchange(waiting, {});
      lock.unlock();
      write_whole(descriptor, text);
      lock.lock();
      unwritten -= text.size();
      if (unwritten == 0) caught_up.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable has_work;
  std::condition_variable caught_up;
  std::string waiting;
  /// That, and what is being written.
  std::size_t unwritten = 0;
  bool is_closed = false;
};

LogWriter::LogWriter(int descriptor) : shared_{std::make_shared<Shared>()} {
  std::thread{[shared = shared_, descriptor] { shared->work(descriptor); }}.detach();
}

LogWriter::~LogWriter() {
  std::unique_lock lock{shared_->mutex};
  shared_->is_closed = true;
  shared_->has_work.notify_one();
  shared_->caught_up.wait_for(lock, kPatienceAtExit, [this] { return shared_->unwritten == 0; });
}

bool LogWriter::write(std::string_view text) {
  std::unique_lock lock{shared_->mutex};
  if (shared_->unwritten + text.size() > kMostUnreadBytes) return false;
  const bool keeps_up = shared_->unwritten == 0;
  shared_->waiting += text;
  shared_->unwritten += text.size();
  shared_->has_work.notify_one();
  if (keeps_up) shared_->caught_up.wait_for(lock, kPatienceWithReader, [this] { return shared_->unwritten == 0; });
  return true;
}

}  // namespace lamplighter::host
