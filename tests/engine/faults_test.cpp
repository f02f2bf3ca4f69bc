// A whole house, with devices that ramp and round, in a world that drops, delays and repeats messages, keeps its hub
// away for hours, sets its clock, cuts its power, and renames, edits and empties its rules. LAMPLIGHTER_SEED=N plays
// one seed, and LAMPLIGHTER_SEEDS=N that many.

#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <set>

#include "adapters/simulated/habits.hpp"
#include "config/expressions.hpp"
#include "engine/fault_house.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "support/catch.hpp"
#include "support/houses.hpp"

namespace lamplighter::engine {
namespace {

using expr::kHour;
using expr::kMinute;
using expr::kSecond;
using test::Edition;

constexpr const char* kHolds = "sum(zones) <= 1 and sum(mode) == 1 and not (zones.2 and mode.1)";
/// Below `confirm_within`, even for a command and its echo together.
constexpr Millis kLongestDelay = 4 * kSecond;
/// How late a guarded command may be, by the manual.
constexpr Millis kGuardedLateness = 30 * kSecond;

/// A device that is always on, and has one level.
struct Gradual {
  const char* attribute;
  adapters::Habits habits;
  double level = 0;
  std::uint64_t commands = 0;

  [[nodiscard]] Value attributes() const {
    return expr::freeze(Value::object({{attribute, level}, {"travel", habits.travel()}}));
  }
  [[nodiscard]] Value present() const { return Value::object({{"state", true}, {attribute, level}}); }
};

/// Stops one seed.
struct Fault {
  std::string what;
};

/// How often each thing happened, so that a world in which nothing does cannot pass.
using Tally = std::map<std::string, int>;

/// Plays the hub, the devices, the disk and the host. It saves when the host would.
class World {
 public:
  World(std::uint64_t seed, Tally& tally) : random_{seed}, tally_{tally} {
    for (const char* name : {"up", "down", "heater", "pump", "lamp", "motion", "towel", "iron", "roller"})
      devices_[name] = false;
    devices_["warmth"] = 20;
    devices_["front"] = devices_["resident"] = true;
    boot();
    step(input::Control{"let_in", config::action::Control::Order::disable});
    save();
  }

  void play(int turns) {
    for (int turn = 0; turn < turns; ++turn) {
      act();
      if (one_in(6)) go_wrong();
      pass(std::array{Millis{0}, Millis{200}, kSecond, 5 * kSecond, kMinute, 20 * kMinute}[below(6)]);
    }
    recover();
  }

 private:
  std::size_t below(std::size_t count) { return random_.next() % count; }
  bool one_in(std::size_t count) { return is_faulty_ && below(count) == 0; }
  Millis some_delay() { return one_in(3) ? static_cast<Millis>(below(kLongestDelay)) : 10; }
  bool happens(bool does, const char* what) {
    tally_[what] += does ? 1 : 0;
    return does;
  }
  void require(bool condition, const std::string& what) const {
    if (!condition)
      throw Fault{fmt::format("after {} ms, {}, in {}", now_.steady, what, engine_ ? test::values_of(*engine_) : "")};
  }
  Value ask(std::string_view source) { return engine_->evaluate(config::compile_question(engine_->house(), source)); }
  [[nodiscard]] bool has_entities() const { return edition_.emptied != Edition::Emptied::everything; }
  const expr::Program& holds() {
    if (!holds_.contains(&engine_->house()))
      holds_[&engine_->house()] = config::compile_question(engine_->house(), kHolds);
    return holds_[&engine_->house()];
  }

  void act() {
    switch (below(10)) {
      case 0: return change("motion", !devices_["motion"].as_bool());
      case 1: return change("warmth", one_in(8) ? Value::unknown() : Value{16 + below(9)});
      case 2:
        if (write("orders", orders_ + 1)) ++orders_;
        return;
      case 3: write(fmt::format("mode.{}", below(2)), true); return;
      case 4: write(fmt::format("zones.{}", below(3)), below(3) > 0); return;
      case 5:
        // Rare enough for most boosts to reach their end.
        if (below(4) > 0) return;
        boosted_at_ = now_.steady;
        step(input::Emit{"boost"});
        return;
      case 6:
        visits_.push_back(now_.steady);
        step(input::Emit{"visit"});
        return;
      case 7: return change("iron", true);
      case 8:
        if (!devices_["resident"].as_bool()) arrived_at_ = now_.steady;
        return change("resident", !devices_["resident"].as_bool());
      default: write(below(2) == 0 ? "up" : "down", below(4) > 0);
    }
  }

  void go_wrong() {
    const std::size_t kind = below(7);
    if (happens(kind == 0, "crashes")) crash();
    if (happens(kind == 1, "hub restarts")) restart_hub();
    if (happens(kind == 2, "reloads")) reload();
    if (happens(kind == 4, "edits")) {
      edit();
      reload();
    }
    if (happens(kind == 5, "emptied files")) empty_a_file();
    if (happens(kind == 6, "rules disabled and enabled")) {
      for (const auto order : {config::action::Control::Order::disable, config::action::Control::Order::enable})
        load(engine_->step(now_, input::Control{"welcome" + edition_.suffix(), order}));
    }
    if (happens(kind == 3, "clock steps")) {
      now_.wall += std::array{-kHour, -kSecond, kMinute, 5 * kHour}[below(4)];
      step(input::Tick{});
    }
  }

  void edit() {
    const Edition before = edition_;
    edition_ = {below(Edition::kNames), below(Edition::kWordings)};
    happens(edition_.name != before.name, "renames");
    happens(edition_.wording != before.wording && devices_["towel"].as_bool(), "edits of a waiting run");
  }

  void reload() { load(engine_->reload(now_, edition_.house())); }

  /// Carries out what loading or enabling rules has led to.
  void load(const Outcome& outcome) {
    is_loading_ = true;
    carry_out(outcome);
    is_loading_ = false;
  }

  /// As a slow save does, or a checkout.
  void empty_a_file() {
    const bool is_all = below(3) == 0;
    edition_.emptied = is_all ? Edition::Emptied::everything : Edition::Emptied::rules;
    // The adapter goes with the file that names it.
    if (is_all) disconnect();
    reload();
    pass(is_all ? 500 : std::array{Millis{500}, kMinute, 20 * kMinute}[below(3)]);
    edition_.emptied = Edition::Emptied::nothing;
    reload();
    if (is_all) connect_after(500);
  }

  /// Returns whether it was acknowledged, which is only once it is on disk.
  bool write(const std::string& name, const Value& value) {
    const bool is_taken = step(input::Write{{{name, value}}}).ok();
    happens(!is_taken, "refused writes");
    if (is_taken) save();
    return is_taken;
  }

  void change(const std::string& name, const Value& state) {
    devices_[name] = state;
    // Nobody can know of a relay that went on and never said so.
    // Nor how long ago somebody came home, if the hub tells of it only when it has restarted.
    const bool may_be_lost = name != "resident" && ((name != "up" && name != "down") || !state.as_bool());
    if (!is_linked_ || happens(may_be_lost && one_in(15), "dropped reports")) return;
    for (int copies = happens(one_in(10), "repeated reports") ? 2 : 1; copies > 0; --copies) {
      last_report_at_ = std::max(last_report_at_, now_.steady + some_delay());
      happens(last_report_at_ > now_.steady + kSecond, "late reports");
      later_.emplace(last_report_at_, [this, name, state, connection = connection_] {
        if (connection == connection_) step(input::Report{{{"hub>" + name, Reading::Kind::live, state}}});
      });
    }
  }

  /// A door or a lock may open only for what has really happened, and on time.
  void check_guarded(const std::string& name, const Value& state) {
    if (!happens(name == "roller", "openings of the garage") &&
        !happens(name == "front" && !state.as_bool(), "unlocks"))
      return;
    require(!is_loading_, "a load sent a guarded command to " + name);
    const auto is_due = [&](Millis visit) {
      const Millis lateness = now_.steady - (visit + (10 * kMinute));
      return lateness >= -kSecond && lateness <= kGuardedLateness + kSecond;
    };
    // An arrival takes a while to be reported, and then has to last for the rule's `for`.
    require(name == "front" ? std::ranges::any_of(visits_, is_due)
                            : now_.steady - arrived_at_ <= kGuardedLateness + kLongestDelay + (5 * kSecond),
            "a guarded command went to " + name + " late, or for no reason");
  }

  void command(const std::string& name, const Value& state) {
    check_guarded(name, state);
    if (!is_linked_ || happens(one_in(15), "dropped commands")) return;
    last_command_at_ = std::max(last_command_at_, now_.steady + some_delay());
    later_.emplace(last_command_at_, [this, name, state] {
      change(name, state);
      happens(name == "up" && state.as_bool(), "runs of the motor");
      require(!devices_["up"].as_bool() || !devices_["down"].as_bool(), "both relays of the motor were on");
    });
  }

  /// Nobody else touches these, so whatever they do on the way is the command's doing.
  void command_gradual(const std::string& name, const Value& setting) {
    Gradual& device = gradual_.at(name);
    if (!is_linked_) return;
    const std::uint64_t number = ++device.commands;
    for (const auto& [delay, report] : device.habits.course(device.present(), setting)) {
      later_.emplace(now_.steady + delay, [=, this, &device, report = report, crashes = crashes_] {
        if (device.commands != number) return;
        device.level = report[device.attribute].as_number();
        if (!is_linked_) return;
        const Value before = ask(name + '.' + device.attribute);
        step(input::Report{{{"hub>" + name, Reading::Kind::live, true, device.attributes()}}});
        // A crash may lose the last second, and with it that the command was sent.
        if (crashes == crashes_ && happens(!same_data(before, device.level), "levels on the way"))
          require(ask(name + ".last_actor").as_text() == "rule", name + " was taken to have been touched");
      });
    }
  }

  void disconnect() {
    is_linked_ = false;
    ++connection_;
  }

  /// Most absences are short, and some last the night.
  Millis some_absence(Millis usual) { return happens(one_in(6), "long outages") ? 9 * kHour : usual; }

  /// A hub works through what it was sent before it takes a new connection.
  void connect_after(Millis pause) {
    is_linked_ = false;
    later_.emplace(std::max(now_.steady + pause, last_command_at_), [this, connection = ++connection_] {
      if (connection != connection_) return;
      is_linked_ = true;
      linked_at_ = now_.steady;
      input::Report all;
      for (const auto& [name, state] : devices_) all.readings.push_back({"hub>" + name, Reading::Kind::sync, state});
      for (const auto& [name, each] : gradual_)
        all.readings.push_back({"hub>" + name, Reading::Kind::sync, true, each.attributes()});
      step(all);
      step(input::Link{"hub"});
    });
  }

  void restart_hub() {
    connect_after(some_absence(static_cast<Millis>(below(2 * kMinute))));
    step(input::Link{"hub", false});
  }

  void save() {
    for (Record& record : engine_->take_unsaved()) disk_[record.key] = std::move(record.json);
    std::erase_if(disk_, [](const auto& each) { return each.second.empty(); });
    if (has_entities()) saved_values_ = expr::to_json(ask("[zones, mode, orders, begun, ended]"));
    save_at_ = kNever;
  }

  [[nodiscard]] std::vector<Record> records() const {
    std::vector<Record> all;
    all.reserve(disk_.size());
    for (const auto& [key, json] : disk_) all.push_back({key, json});
    return all;
  }

  void crash() {
    happens(engine_->has_unsaved(), "crashes with unsaved changes");
    ++crashes_;
    engine_.reset();
    disconnect();
    pass(some_absence(std::array{Millis{100}, 10 * kSecond, 30 * kMinute}[below(3)]));
    if (happens(one_in(4), "edits during an outage")) edit();
    boot();
    require(expr::to_json(ask("[zones, mode, orders, begun, ended]")) == saved_values_,
            "what was saved came back otherwise than " + saved_values_);
    require(ask("orders").as_number() == orders_, "an acknowledged write was lost");
  }

  void boot() {
    engine_.emplace(edition_.house(), Engine::Options{.checks_itself = true});
    carry_out(engine_->start(now_, records()));
    for (const Alert& alert : engine_->core().alerts()) require(!alert.key.starts_with("restore"), alert.message);
    if (disk_.empty()) save();
    connect_after(happens(one_in(3), "hubs that boot late") ? std::array{32 * kSecond, 10 * kMinute}[below(2)] : 500);
  }

  Verdict step(const Input& input) {
    const Outcome outcome = engine_->step(now_, input);
    carry_out(outcome);
    return outcome.verdict;
  }

  void carry_out(const Outcome& outcome) {
    require(!has_entities() || expr::to_truth(engine_->evaluate(holds())), "a constraint was broken");
    if (outcome.needs_saving_now) save();
    if (engine_->has_unsaved()) save_at_ = std::min(save_at_, now_.steady + kSecond);
    for (const Effect& effect : outcome.effects) {
      if (const auto* sent = std::get_if<Command>(&effect)) {
        const std::string& name = engine_->core().name_of(sent->entity);
        gradual_.contains(name) ? command_gradual(name, sent->setting) : command(name, sent->setting["state"]);
      }
      if (const auto* outgoing = std::get_if<Outgoing>(&effect)) {
        save();
        const std::string message = expr::to_text(outgoing->fields["message"]);
        require(message != "frost", "a dead sensor was taken for zero");
        require(messages_.insert(message).second, "a message was sent twice: " + message);
        happens(message.starts_with("morning"), "mornings");
      }
    }
  }

  void pass(Millis duration) {
    for (const Millis end = now_.steady + duration;;) {
      const Millis wake = engine_ ? engine_->wake_at().value_or(kNever) : kNever;
      const Millis saving = engine_ ? save_at_ : kNever;
      const Millis message = later_.empty() ? kNever : later_.begin()->first;
      const Millis next = std::min({wake, saving, message});
      const Millis passed = std::max<Millis>(std::min(next, end) - now_.steady, 0);
      now_.wall += passed;
      now_.steady += passed;
      check_left_on();
      if (next > end) return;
      if (next == wake) {
        step(input::Tick{});
      } else if (next == saving) {
        save();
      } else {
        later_.extract(later_.begin()).mapped()();
      }
    }
  }

  /// Later boosts would hide one that was never ended, so this is asked all the time.
  void check_left_on() {
    if (!is_linked_ || !devices_["towel"].as_bool()) return;
    // The longest boost, and then a few tries at an off that may be dropped.
    const Millis since = std::max(boosted_at_ + (30 * kMinute), linked_at_);
    require(now_.steady < since + (20 * kMinute), "the towel rail was left on");
  }

  /// With no more faults, the house must come right by itself.
  void recover() {
    is_faulty_ = false;
    pass(kMinute);
    devices_["warmth"] = below(2) == 0 ? 17 : 23;
    devices_["motion"] = false;
    restart_hub();
    pass(kHour);
    const std::uint64_t commands = gradual_["valve"].commands;
    pass(kHour);
    require(gradual_["valve"].commands == commands, "the valve was fought over its rounding");
    require(gradual_["valve"].level == (devices_["resident"].as_bool() ? 20.5 : 17), "the valve was not kept");
    require(gradual_["dimmer"].level == 20, "the dimmer was not kept");
    for (const char* name : {"towel", "iron", "lamp"})
      require(!devices_[name].as_bool(), fmt::format("{} stayed on", name));
    require(devices_["front"].as_bool(), "the door stayed unlocked");
    require(expr::to_truth(ask("begun == orders and ended == orders")), "a reaction was lost or repeated");
    for (int order = 1; order <= orders_; ++order)
      require(messages_.contains(fmt::format("order {}", order)), "a message was lost");
    require(ask("sum(zones)").as_number() == 0 && !devices_["pump"].as_bool(), "the water stayed on");
    require(devices_["heater"].as_bool() == (devices_["warmth"].as_number() < 19), "the heater was not kept");
    for (const auto& [name, state] : devices_)
      require(same_data(ask(name), state), name + " is not as the engine thinks");

    save();
    Engine twin{edition_.house(), {}};
    twin.resume(now_, records());
    require(test::values_of(twin) == test::values_of(*engine_) && twin.wake_at() == engine_->wake_at(),
            "the saved state is not the engine's");
  }

  Edition edition_;
  std::map<const House*, expr::Program> holds_;
  expr::Random random_;
  Tally& tally_;
  bool is_faulty_ = true;
  Now now_{test::kEvening, 0};
  std::optional<Engine> engine_;
  std::multimap<Millis, std::function<void()>> later_;

  std::map<std::string, Value> devices_;
  std::map<std::string, Gradual> gradual_{
      {"dimmer", {"brightness", {.ramp = 3 * kSecond, .optimistic = true}, 20}},
      {"valve", {"setpoint", {.delay = 2 * kSecond, .rounds_to = 0.5, .optimistic = true}, 18}}};
  bool is_linked_ = false;
  int connection_ = 0;
  int crashes_ = 0;
  Millis linked_at_ = 0;
  /// Messages keep their order, however late they are.
  Millis last_report_at_ = 0;
  Millis last_command_at_ = 0;

  std::map<std::string, std::string> disk_;
  Millis save_at_ = kNever;
  std::string saved_values_;
  int orders_ = 0;
  std::set<std::string> messages_;

  bool is_loading_ = false;
  std::vector<Millis> visits_;
  Millis boosted_at_ = 0;
  Millis arrived_at_ = -kHour;
};

std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
  const char* given = std::getenv(name);
  return given == nullptr ? otherwise : std::stoull(given);
}

TEST_CASE("a house keeps its constraints and its saved state, and fails safe, under faults") {
  const std::uint64_t first = from_environment("LAMPLIGHTER_SEED", 1);
  const std::uint64_t count =
      from_environment("LAMPLIGHTER_SEEDS", std::getenv("LAMPLIGHTER_SEED") == nullptr ? 20 : 1);
  fmt::print("faults: seeds {} to {}\n", first, first + count - 1);
  Tally tally;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    try {
      World{seed, tally}.play(300);
    } catch (const Fault& fault) {
      FAIL_CHECK("LAMPLIGHTER_SEED=" << seed << ": " << fault.what);
    }
  }
  for (const auto& [what, times] : tally) {
    INFO(what);
    CHECK(static_cast<std::uint64_t>(times) >= count / 2);
  }
}

}  // namespace
}  // namespace lamplighter::engine
