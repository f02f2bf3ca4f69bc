// One imported rule with the real engine and the real session for Home Assistant, on a clock that its caller sets.
//
// Each line of input is `MILLISECONDS VERB REST`. The answer is a line of JSON: what it has `said` to the hub, its
// `alerts`, and when to `wake` it.

#include <iostream>
#include <sstream>

#include "adapters/home_assistant/session.hpp"
#include "adapters/kit/uplink.hpp"
#include "driver/step_loop.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "net/loop.hpp"

namespace lamplighter::test {
namespace {

using expr::Millis;
using expr::Value;

class Twin final : adapters::Port, driver::StepLoop {
 public:
  /// Only the rules with these names are enabled.
  Twin(const std::shared_ptr<const config::House>& house, const Value& names, Millis now)
      : now_{now, now}, engine_{house, {.seed = 1, .lifts_shadow = true}} {
    std::vector<engine::Record> disabled;
    std::set<config::RuleId> enabled{config::kNone};
    for (const auto& [name, id] : house->rule_ids) {
      const bool is_wanted = std::ranges::count(names.items(), name, &Value::as_text) > 0;
      disabled.push_back({"rule/" + name, is_wanted ? R"({"enabled":true})" : R"({"enabled":false})"});
      if (is_wanted) enabled.insert(id);
    }
    config::Adapter hub = house->adapters.front();
    hub.originals.clear();
    std::erase_if(hub.triggers, [&](const config::HubTrigger& each) {
      return std::ranges::none_of(each.rules, [&](config::RuleId id) { return enabled.contains(id); });
    });
    release(engine_.start(now_, disabled));
    session_.attach(hub);
    uplink_.start();
  }

  Value take(Millis now, const std::string& verb, const std::string& rest) {
    now_ = {now, now};
    play(engine::input::Tick{});
    if (verb == "hear") session_.on_text(rest, now);
    if (verb == "start") enqueue(engine::input::Emit{config::kHubStart, {}, name()});
    if (verb == "emit") {
      const Value event = expr::parse_json(rest);
      enqueue(engine::input::Emit{expr::to_text(event["name"]), expr::freeze(event["data"])});
    }
    Millis wake = 0;
    do {
      drain();
      wake = session_.on_time(now);
    } while (has_backlog());
    return Value::object({{"said", Value::array(std::exchange(said_, {}))},
                          {"alerts", Value::array(std::exchange(alerts_, {}))},
                          {"wake", std::min(wake, engine_.wake_at().value_or(engine::kNever))}});
  }

 private:
  [[nodiscard]] const std::string& name() const { return engine_.house().adapters.front().name; }
  [[nodiscard]] const engine::Engine& engine() const override { return engine_; }
  void submit(engine::Input input) override { enqueue(std::move(input)); }
  void log(engine::Severity /*severity*/, const std::string& /*text*/) override {}
  [[nodiscard]] const engine::HouseView& stepped() const override { return engine_.core(); }
  const engine::Outcome& step(const engine::Input& input) override { return engine_.step(now_, input); }
  void deliver(const engine::Command& command, const std::string& id) override {
    session_.command(std::string{config::split_id(id).native}, command.setting, now_.steady);
  }
  void deliver(const engine::Outgoing& outgoing) override {
    const auto done = [this, ticket = outgoing.ticket](const Value& value, const std::string& error) {
      if (ticket != 0) enqueue(engine::input::Result{ticket, error.empty(), value, error});
    };
    session_.send(outgoing, done, now_.steady);
  }
  void write_log(const engine::Log& line) override {
    if (line.is_alert && line.text.find("has no device") == std::string::npos) alerts_.emplace_back(line.text);
  }

  engine::Now now_;
  engine::Engine engine_;
  expr::Items said_;
  expr::Items alerts_;
  /// It never runs.
  net::Loop loop_;
  adapters::Uplink uplink_{name(), "the hub", *this, loop_, {[this] { session_.on_connecting(now_.steady); }}};
  adapters::hass::Session session_{name(), "token", 30 * expr::kDay, uplink_,
                                   [this](const std::string& text) { said_.emplace_back(text); }};
};

int serve(const char* path) {
  const config::Loaded loaded =
      config::load_house(path, {.adapters = adapters::schemas_of(adapters::shipped_adapters())});
  if (!loaded.house) throw std::runtime_error{loaded.report};
  std::unique_ptr<Twin> twin;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words{line};
    Millis now = 0;
    std::string verb;
    std::string rest;
    std::getline(words >> now >> verb >> std::ws, rest);
    if (verb == "begin") twin = std::make_unique<Twin>(loaded.house, expr::parse_json(rest), now);
    std::cout << expr::to_json(twin->take(now, verb, rest)) << '\n' << std::flush;
  }
  return 0;
}

}  // namespace
}  // namespace lamplighter::test

int main(int argc, char** argv) {
  try {
    return argc == 2 ? lamplighter::test::serve(argv[1]) : 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
