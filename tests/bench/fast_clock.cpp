// Loaded with LD_PRELOAD, it makes a program's clocks and its event loop's timers run CLOCK_SPEED times as fast.
// libfaketime does that to the clocks, but in Debian 12 not to the timers.
#include <dlfcn.h>
#include <sys/timerfd.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace {

constexpr std::int64_t kBillion = 1'000'000'000;

std::int64_t nanoseconds_of(const timespec& time) { return (time.tv_sec * kBillion) + time.tv_nsec; }
timespec time_of(std::int64_t nanoseconds) { return {nanoseconds / kBillion, nanoseconds % kBillion}; }

std::int64_t speed() {
  static const char* const given = std::getenv("CLOCK_SPEED");
  static const std::int64_t times = given == nullptr ? 1 : std::atoll(given);
  return times;
}

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  static auto* const read = original<int(clockid_t, timespec*)>("clock_gettime");
  const auto now = [](clockid_t which) {
    timespec real{};
    read(which, &real);
    return nanoseconds_of(real);
  };
  static const std::int64_t began = now(CLOCK_MONOTONIC);
  static const std::int64_t wall_ahead = now(CLOCK_REALTIME) - began;
  if (clock != CLOCK_MONOTONIC && clock != CLOCK_REALTIME) return read(clock, time);
  *time = time_of(began + ((now(CLOCK_MONOTONIC) - began) * speed()) + (clock == CLOCK_REALTIME ? wall_ahead : 0));
  return 0;
}

extern "C" int timerfd_settime(int timer, int flags, const itimerspec* wanted, itimerspec* former) noexcept {
  static auto* const set = original<int(int, int, const itimerspec*, itimerspec*)>("timerfd_settime");
  itimerspec sooner = *wanted;
  // Rounded up, since zero would stop the timer.
  if ((flags & TFD_TIMER_ABSTIME) == 0)
    sooner.it_value = time_of((nanoseconds_of(wanted->it_value) + speed() - 1) / speed());
  return set(timer, flags, &sooner, former);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
