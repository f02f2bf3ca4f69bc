#include "rehearse/preview.hpp"

#include <algorithm>

#include "driver/step_loop.hpp"
#include "expr/convert.hpp"

namespace lamplighter::rehearse {
namespace {

using expr::Value;

class Preview final : driver::StepLoop {
 public:
  Preview(const Value& present, const std::shared_ptr<const config::House>& running)
      : now_{expr::to_integer(present["wall"].as_number()), expr::to_integer(present["steady"].as_number()),
             present["synchronised"].as_bool()},
        engine_{running, {}} {
    std::vector<engine::Record> records;
    for (const auto& [key, json] : present["records"].members())
      records.push_back({expr::to_text(key), expr::to_text(json)});
    engine_.resume(now_, records);
    // What is due anyway is not the edit's doing.
    play(engine::input::Tick{});
    engine_.set_tracing(true);
  }

  std::vector<engine::Note> reload(const std::shared_ptr<const config::House>& edited) {
    release(engine_.reload(now_, edited));
    drain();
    return std::move(clauses_);
  }

 private:
  [[nodiscard]] const engine::HouseView& stepped() const override { return engine_.core(); }
  const engine::Outcome& step(const engine::Input& input) override { return engine_.step(now_, input); }
  void deliver(const engine::Command& command, const std::string& id) override {
    enqueue(driver::echo_of(id, command.setting));
  }
  void deliver(const engine::Outgoing& outgoing) override {
    if (outgoing.ticket != 0) enqueue(engine::input::Result{outgoing.ticket});
  }
  void observe(const engine::Outcome& outcome) override {
    using Kind = engine::Note::Kind;
    for (const engine::Note& note : outcome.notes) {
      // An echo only repeats its command, and each target of a call has a copy of the call's note.
      const bool is_echo = note.kind == Kind::changed && !outcome.echoes.empty() &&
                           std::ranges::count(outcome.echoes, stepped().find_entity(note.subject)) > 0;
      if (!is_echo && note.key != engine::kCallKey && note.kind != Kind::link) clauses_.push_back(note);
    }
  }

  engine::Now now_;
  engine::Engine engine_;
  std::vector<engine::Note> clauses_;
};

}  // namespace

Value present_of(const engine::Engine& engine, engine::Now now) {
  Value records = Value::object();
  const engine::RecordSink add = [&](std::string_view key, std::string_view json, bool /*transient*/) {
    if (!json.empty()) records.as_object().set(key, json);
  };
  // A snapshot lacks the devices that no rule uses yet, and the store lacks what does not persist.
  engine::Engine copy = engine;
  copy.forget_saved();
  copy.take_unsaved(engine::Worth::unused, add);
  engine.snapshot(add);
  return Value::object({{"wall", now.wall},
                        {"steady", now.steady},
                        {"synchronised", now.synchronised},
                        {"records", std::move(records)}});
}

std::vector<engine::Note> preview(const Value& present, const std::shared_ptr<const config::House>& running,
                                  const std::shared_ptr<const config::House>& edited) {
  return Preview{present, running}.reload(edited);
}

}  // namespace lamplighter::rehearse
