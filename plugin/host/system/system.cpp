#include "host/system/system.hpp"

#include <malloc.h>
#include <sys/inotify.h>
#include <sys/timerfd.h>
#include <sys/timex.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <limits>
#include <random>

#include "config/yaml/files.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;

constexpr auto kQuiet = 250ms;

template <class Clock>
engine::Millis millis_of() {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now().time_since_epoch()).count();
}

bool ask_if_synchronised() {
  timex state{};
  const int verdict = adjtimex(&state);
  return verdict >= 0 && verdict != TIME_ERROR;
}

}  // namespace

engine::Now read_clocks() {
  const engine::Now now{millis_of<std::chrono::system_clock>(), millis_of<std::chrono::steady_clock>()};
  // Asking is a system call, so it is done once a second, and no more after the first yes.
  static bool synchronised = false;
  static engine::Millis asked = std::numeric_limits<engine::Millis>::min();
  if (!synchronised && now.steady >= asked + expr::kSecond) {
    synchronised = ask_if_synchronised();
    asked = now.steady;
  }
  return {now.wall, now.steady, synchronised};
}

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return expr::to_lower(expr::repair_utf8(name.data()));
}

std::uint64_t fresh_seed() {
  std::random_device device;
  return (std::uint64_t{device()} << 32U) | device();
}

void keep_heap_small() {
#ifdef __GLIBC__
  // Left to itself, glibc raises this to the largest block that it has seen, and then keeps such blocks.
  mallopt(M_MMAP_THRESHOLD, 256 << 10);
  // The other threads allocate little, and can use what this one has freed.
  mallopt(M_ARENA_MAX, 1);
#endif
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

ClockWatch::ClockWatch(net::Loop& loop, std::function<void()> on_step)
    : descriptor_{timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC)}, on_step_{std::move(on_step)} {
  if (descriptor_ < 0) return;
  watch_.emplace(loop, descriptor_);
  arm();
}

ClockWatch::~ClockWatch() {
  watch_.reset();
  close(descriptor_);
}

/// A timer for the end of time, which the kernel cancels when the clock is set.
void ClockWatch::arm() {
  itimerspec never{};
  never.it_value.tv_sec = std::numeric_limits<time_t>::max();
  if (!watch_ || timerfd_settime(descriptor_, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, nullptr) != 0)
    return;
  watch_->when_readable([this] {
    std::uint64_t expirations = 0;
    std::ignore = read(descriptor_, &expirations, sizeof expirations);
    arm();
    on_step_();
  });
}

Inotify::Inotify(net::Loop& loop, OnEvent on_event)
    : descriptor_{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)}, on_event_{std::move(on_event)} {
  if (descriptor_ < 0) return;
  watch_.emplace(loop, descriptor_);
  read_events();
}

Inotify::~Inotify() {
  watch_.reset();
  close(descriptor_);
}

int Inotify::add(const std::filesystem::path& folder, std::uint32_t events) const {
  return inotify_add_watch(descriptor_, folder.c_str(), events);
}

void Inotify::read_events() {
  std::array<char, 16'384> buffer{};
  for (ssize_t size = 0; (size = read(descriptor_, buffer.data(), buffer.size())) > 0;) {
    for (std::size_t at = 0; at < static_cast<std::size_t>(size);) {
      inotify_event event{};
      std::memcpy(&event, &buffer[at], sizeof event);
      on_event_(event.wd, event.mask, event.len == 0 ? "" : &buffer[at + sizeof event]);
      at += sizeof event + event.len;
    }
  }
  if (watch_) watch_->when_readable([this] { read_events(); });
}

FolderWatch::FolderWatch(net::Loop& loop, std::function<void()> on_change)
    : inotify_{loop, std::bind_front(&FolderWatch::hear, this)}, quiet_{loop}, on_change_{std::move(on_change)} {}

std::string FolderWatch::watch(const std::vector<std::filesystem::path>& folders) {
  constexpr std::uint32_t kEvents = IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE | IN_ONLYDIR;
  std::string problem;
  awaited_.clear();
  for (const std::filesystem::path& folder : folders) {
    std::filesystem::path nearest = (config::in_full(folder) / "").parent_path();
    std::string missing;
    int number = inotify_.add(folder, kEvents);
    while (number < 0 && (errno == ENOENT || errno == ENOTDIR) && nearest.has_relative_path()) {
      missing = nearest.filename().string();
      nearest = nearest.parent_path();
      number = inotify_.add(nearest, kEvents);
    }
    if (number < 0) {
      problem = "cannot watch " + folder.string() + " for changes: " + std::generic_category().message(errno);
    } else if (missing.empty()) {
      whole_.insert(number);
    } else {
      awaited_.emplace(number, missing);
    }
  }
  return problem;
}

void FolderWatch::hear(int watch, std::uint32_t events, const std::filesystem::path& name) {
  const bool is_source =
      config::is_script_file(name) || (config::is_yaml_file(name) && name.stem().extension() != ".test");
  if ((events & IN_Q_OVERFLOW) != 0 || awaited_.contains({watch, name.string()}) ||
      (whole_.contains(watch) && !name.string().starts_with('.') && (is_source || (events & IN_ISDIR) != 0)))
    quiet_.start(kQuiet, on_change_);
}

}  // namespace lamplighter::host
