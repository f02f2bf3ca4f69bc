// Drives any engine through the thermostat job. Rule N reads {"temperature": T} on bench/sensor/N, and publishes ON to
// bench/fan/N/set when T rises above 25 and OFF when it falls back. Every measured input crosses the threshold, so it
// is owed exactly one output.
//
// Prints one line of JSON. The exit status is 0 if all was well, 1 for wrong or lost outputs (one fault can count as
// many), and 2 if it could not measure.
#include <mosquitto.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr double kStartLimit = 120;     // seconds allowed for the first reaction, and for priming
constexpr double kStallLimit = 5;       // seconds of silence after which owed outputs are lost
constexpr long kMaxEvents = 5'000'000;  // in one phase
constexpr std::string_view kFanPrefix = "bench/fan/";

double read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double now() { return read_clock(CLOCK_MONOTONIC); }

[[noreturn]] void fail(const char* why) {
  std::printf("{\"error\":\"%s\"}\n", why);
  std::exit(2);
}

/// The engine's process. With the id 0, all figures are 0.
struct Process {
  pid_t id = 0;

  /// User and system time of all its threads.
  double cpu_seconds() const {
    clockid_t clock{};
    return id != 0 && clock_getcpuclockid(id, &clock) == 0 ? read_clock(clock) : 0;
  }

  double resident_mib() const {
    long size = 0;
    long resident = 0;
    std::ifstream("/proc/" + std::to_string(id) + "/statm") >> size >> resident;
    return static_cast<double>(resident * sysconf(_SC_PAGESIZE)) / (1 << 20);
  }
};

struct Phase {
  long events = 0;
  double per_second = 0;
  double cpu_us = 0;
  std::vector<double> latency_us;  // sorted; filled only when the window is 1

  double percentile(double share) const {
    if (latency_us.empty()) return 0;
    return latency_us[static_cast<std::size_t>(share * static_cast<double>(latency_us.size() - 1))];
  }
};

class Driver {
 public:
  Driver(int port, int rule_count, Process engine) : client_{mosquitto_new(nullptr, true, this)}, engine_{engine} {
    for (int index = 0; index < rule_count; ++index) rules_.push_back({"bench/sensor/" + std::to_string(index)});
    mosquitto_int_option(client_, MOSQ_OPT_TCP_NODELAY, 1);
    mosquitto_message_callback_set(client_, [](mosquitto*, void* self, const mosquitto_message* message) {
      static_cast<Driver*>(self)->take_output(*message);
    });
    if (mosquitto_connect(client_, "127.0.0.1", port, 3600) ||
        mosquitto_subscribe(client_, nullptr, "bench/fan/+/set", 0))
      fail("cannot connect");
  }
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver() {
    mosquitto_disconnect(client_);
    mosquitto_destroy(client_);
  }

  long wrong() const { return wrong_; }
  long lost() const { return lost_; }

  /// Probes the last rule every 5 ms, and gives the time at which it reacts.
  double await_first_reaction() {
    Rule& rule = rules_.back();
    rule.owed = in_flight_ = 1;
    for (const double deadline = now() + kStartLimit; in_flight_ > 0;) {
      if (now() > deadline) fail("no reaction");
      provoke(rule);
      for (const double retry = now() + 0.005; in_flight_ > 0 && now() < retry;) pump(1);
    }
    return last_output_;
  }

  /// Leaves every rule hot, and proves that every rule is alive. From then on, every output is checked.
  void prime() {
    settle();
    const double deadline = now() + kStartLimit;
    for (Rule& rule : rules_) {
      provoke(rule);
      ++rule.owed;
      ++in_flight_;
      if (!drain(50) || now() > deadline) fail("priming stalled");
    }
    if (!drain(0)) fail("some rules never react");
    settle();
    checking_ = true;
  }

  /// Toggles the sensors in turn, with at most `window` outputs owed.
  Phase run(long window, double seconds) {
    Phase phase;
    if (lost_ > 0) return phase;  // the engine's states are no longer known
    const double cpu = engine_.cpu_seconds();
    const double begin = now();
    bool alive = true;
    double sent_at = begin;
    while (alive && phase.events < kMaxEvents && sent_at < begin + seconds) {
      Rule& rule = rules_[next_rule_++ % rules_.size()];
      ++rule.owed;
      ++in_flight_;
      ++phase.events;
      publish(rule, !rule.hot);
      alive = drain(window - 1);
      if (alive && window == 1) phase.latency_us.push_back((last_output_ - sent_at) * 1e6);
      sent_at = now();
    }
    if (!alive || !drain(0)) lost_ = in_flight_;
    phase.per_second = static_cast<double>(phase.events - lost_) / (now() - begin);
    phase.cpu_us = (engine_.cpu_seconds() - cpu) * 1e6 / static_cast<double>(phase.events);
    std::sort(phase.latency_us.begin(), phase.latency_us.end());
    return phase;
  }

  /// Discards or counts stragglers until half a second passes without an output.
  void settle() {
    for (const double deadline = now() + kStartLimit; now() - last_output_ < 0.5; pump(50))
      if (now() > deadline) fail("the engine never goes quiet");
  }

 private:
  struct Rule {
    std::string topic;
    bool hot = false;  // the side of the threshold of the last input
    long owed = 0;     // outputs not yet received
  };

  void take_output(const mosquitto_message& message) {
    last_output_ = now();
    char* end = nullptr;
    const auto index = std::strtoul(message.topic + kFanPrefix.size(), &end, 10);
    const std::string_view value(static_cast<const char*>(message.payload),
                                 static_cast<std::size_t>(message.payloadlen));
    if (*end != '/' || index >= rules_.size() || rules_[index].owed == 0) {
      if (checking_) ++wrong_;  // nobody asked for it
      return;
    }
    Rule& rule = rules_[index];
    if (!checking_ && value != "ON") return;
    // Inputs alternate, so the oldest owed output follows from the newest input and the count.
    const bool expect_on = (rule.owed % 2 == 1) == rule.hot;
    if (checking_ && value != (expect_on ? "ON" : "OFF")) ++wrong_;
    --rule.owed;
    --in_flight_;
  }

  /// Sleeps for at most `timeout_ms`, then does one round of socket work.
  void pump(int timeout_ms) {
    pollfd watched{mosquitto_socket(client_), POLLIN, 0};
    if (mosquitto_want_write(client_)) watched.events |= POLLOUT;
    poll(&watched, 1, timeout_ms);
    if (((watched.revents & ~POLLOUT) && mosquitto_loop_read(client_, 1)) ||
        ((watched.revents & POLLOUT) && mosquitto_loop_write(client_, 1)))
      fail("the connection to the broker was lost");
  }

  /// The cold value is exactly 25, so an engine that tests >= is caught.
  void publish(Rule& rule, bool hot) {
    const std::string_view body = hot ? R"({"temperature":25.5})" : R"({"temperature":25})";
    rule.hot = hot;
    if (mosquitto_publish(client_, nullptr, rule.topic.c_str(), static_cast<int>(body.size()), body.data(), 0, false))
      fail("publishing failed");
  }

  /// Cold then hot gives one ON, whatever the rule's state was.
  void provoke(Rule& rule) {
    publish(rule, false);
    publish(rule, true);
  }

  /// Waits until at most `limit` outputs are owed; false if the engine stalls first.
  bool drain(long limit) {
    for (const double begin = now(); in_flight_ > limit; pump(50)) {
      const double time = now();
      if (time > begin + kStartLimit || time - std::max(begin, last_output_) > kStallLimit) return false;
    }
    return true;
  }

  mosquitto* client_;
  Process engine_;
  std::vector<Rule> rules_;
  std::size_t next_rule_ = 0;
  bool checking_ = false;  // false while the engine's first states are unknown
  long in_flight_ = 0;
  long wrong_ = 0;
  long lost_ = 0;
  double last_output_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const double started = now();
  const auto argument = [&](int index, const char* fallback) { return index < argc ? argv[index] : fallback; };
  const int port = std::atoi(argument(1, "0"));
  const int rules = std::atoi(argument(2, "0"));
  const Process engine{std::atoi(argument(3, "0"))};
  const double seconds = std::atof(argument(4, "3"));
  const long window = std::atol(argument(5, "200"));
  if (port < 1 || port > 65535 || rules < 1 || rules > 1'000'000 || !(seconds > 0 && seconds <= 60) || window < 1 ||
      window > 100'000)
    fail("usage: mqtt_load PORT RULES [ENGINE_PID=0] [SECONDS=3, at most 60] [WINDOW=200]");

  mosquitto_lib_init();
  Driver driver{port, rules, engine};
  const double first_reaction = driver.await_first_reaction();
  driver.prime();
  // The warm-up is checked, but not timed.
  driver.run(window, seconds * 2 / 3);
  driver.run(1, seconds / 3);
  const Phase single = driver.run(1, seconds);
  const Phase burst = driver.run(window, seconds);
  const double resident = engine.resident_mib();
  driver.settle();

  // first_reaction_ms counts from the driver's start. One who knows when the engine started can do better with
  // first_reaction_at, which is in seconds of CLOCK_MONOTONIC.
  std::printf(
      "{\"n\":%d,\"first_reaction_ms\":%.1f,\"first_reaction_at\":%.6f,\"samples\":%zu,\"p50_us\":%.1f,"
      "\"p99_us\":%.1f,\"cpu_us_single\":%.2f,\"window\":%ld,\"events\":%ld,\"events_per_s\":%.0f,"
      "\"cpu_us_per_event\":%.2f,\"rss_mib\":%.1f,\"wrong\":%ld,\"lost\":%ld}\n",
      rules, (first_reaction - started) * 1e3, first_reaction, single.latency_us.size(), single.percentile(0.5),
      single.percentile(0.99), single.cpu_us, window, burst.events, burst.per_second, burst.cpu_us, resident,
      driver.wrong(), driver.lost());
  return driver.wrong() > 0 || driver.lost() > 0 ? 1 : 0;
}
