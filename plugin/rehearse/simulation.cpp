#include "rehearse/simulation.hpp"

#include "config/expressions.hpp"
#include "expr/freeze.hpp"
#include "expr/text/unicode.hpp"
#include "store/journal/entry.hpp"

namespace lamplighter::rehearse {
namespace {

constexpr std::int64_t kMostWakes = 20'000'000;
constexpr std::size_t kMostSent = 1'000'000;

}  // namespace

bool is_connected(const engine::HouseView& view, const std::string& adapter) {
  const engine::EntityId system = view.find_entity(adapter + ">system");
  return system == config::kNone || view.facts(system).is_on();
}

Simulation::Simulation(std::shared_ptr<const config::House> house, Millis wall, engine::Engine::Options options)
    : house_{std::move(house)},
      options_{options},
      now_{wall, 0},
      engine_{std::make_unique<engine::Engine>(house_, options_)} {
  make_hubs();
}

void Simulation::make_hubs() {
  for (const config::Adapter& adapter : house_->adapters) {
    hubs_.try_emplace(
        adapter.name, adapter.name, static_cast<Port&>(*this),
        [this](Millis delay, std::function<void()> action) { later_.emplace(now_.steady + delay, std::move(action)); });
  }
}

void Simulation::preset(const std::string& name, const Value& value) { engine_->preset(name, value); }

Value Simulation::evaluate(std::string_view source) {
  const expr::Program program =
      config::compile_question(*house_, source, [&](std::string_view id) { return stepped().find_entity(id); });
  try {
    return engine_->evaluate(program);
  } catch (expr::Error& error) {
    if (error.program != &program) {
      const std::string inside = house_->sources.cite(house_->place_of(error, {}));
      if (!inside.empty()) error.hint = "this is at " + inside + (error.hint.empty() ? "" : "; " + error.hint);
      error.offset = 0;
    }
    error.program = nullptr;
    throw;
  }
}

void Simulation::start() {
  std::vector<engine::Record> records;
  records.reserve(disk_.size());
  for (const auto& [key, json] : disk_) records.push_back({key, json});
  if (starts_++ > 0) engine_ = std::make_unique<engine::Engine>(house_, options_);
  running_ = true;
  attach(engine_->start(now_, records));
}

void Simulation::resume(const std::vector<engine::Record>& snapshot) {
  ++starts_;
  engine_ = std::make_unique<engine::Engine>(house_, options_);
  const engine::Outcome& outcome = engine_->resume(now_, snapshot);
  engine_->forget_saved();
  // The engine is not listening yet, and knows all that they have to say.
  for (auto& [name, hub] : hubs_) hub.set_link(is_connected(stepped(), name));
  running_ = true;
  release(outcome);
  drain();
}

void Simulation::attach(const engine::Outcome& outcome) {
  release(outcome);
  for (const config::Adapter& adapter : house_->adapters) hub(adapter.name)->attach();
  drain();
}

void Simulation::kill() {
  for (engine::Record& record : engine_->take_unsaved()) {
    if (record.json.empty()) {
      disk_.erase(record.key);
    } else {
      disk_[record.key] = std::move(record.json);
    }
  }
  running_ = false;
}

void Simulation::reload(std::shared_ptr<const config::House> house) {
  const bool is_edited = store::fingerprint_of(*house) != store::fingerprint_of(*house_);
  house_ = std::move(house);
  make_hubs();
  if (!running_) return;
  if (is_edited) return attach(engine_->reload(now_, house_));
  release(engine_->reload(now_, house_));
  drain();
}

void Simulation::submit(engine::Input input) {
  if (running_) enqueue(std::move(input));
}

engine::Verdict Simulation::apply(const engine::Input& input) {
  if (!running_) return {};
  drain();
  return play(input);
}

void Simulation::advance(Millis duration) {
  const Millis end = now_.steady + duration;
  for (std::int64_t wakes = 0;; ++wakes) {
    if (wakes > kMostWakes) throw expr::Error{"more than 20,000,000 timers fell due in one `advance`"};
    const Millis timer = running_ ? engine_->wake_at().value_or(engine::kNever) : engine::kNever;
    const Millis device = later_.empty() ? engine::kNever : later_.begin()->first;
    const Millis next = std::max(std::min({timer, device, end}), now_.steady);
    now_.wall += next - now_.steady;
    now_.steady = next;
    if (device <= next && timer > next) {
      later_.extract(later_.begin()).mapped()();
      drain();
      continue;
    }
    apply(engine::input::Tick{});
    if (timer > next) return;
  }
}

void Simulation::stall(Millis duration) {
  now_.wall += duration;
  now_.steady += duration;
  advance(0);
}

void Simulation::set_clock(Millis wall, bool synchronised) {
  now_.wall = wall;
  now_.synchronised = synchronised;
  apply(engine::input::Tick{});
}

adapters::SimulatedHub* Simulation::hub(std::string_view adapter) {
  const auto found = hubs_.find(adapter);
  return found == hubs_.end() ? nullptr : &found->second;
}

std::pair<adapters::SimulatedHub*, std::string> Simulation::hub_of(const std::string& device) {
  const engine::EntityId entity = config::id_in(house_->entity_ids, device);
  const std::string& id = entity == config::kNone ? device : house_->entities[entity].id;
  const config::IdParts parts = config::split_id(id);
  adapters::SimulatedHub* found = hub(std::string{parts.adapter});
  if (found == nullptr) {
    throw expr::Error{expr::in_quotes(device) + " is not a device", 0,
                      "use `set` for a switch or variable, and `adapter>id` for a new device"};
  }
  return {found, std::string{parts.native}};
}

void Simulation::report(const std::vector<std::pair<std::string, Value>>& changes, engine::Reading::Kind kind) {
  engine::input::Report report;
  for (const auto& [device, setting] : changes) {
    const auto [owner, id] = hub_of(device);
    engine::Reading reading = owner->change(id, setting, setting.is_null() ? engine::Reading::Kind::removed : kind);
    if (owner->is_linked()) report.readings.push_back(std::move(reading));
  }
  apply(report);
}

void Simulation::observe(const engine::Outcome& /*outcome*/) {
  if (sent.size() > kMostSent)
    throw expr::Error{"more than 1,000,000 things were sent with no `sent` step to take them"};
}

void Simulation::deliver(const engine::Command& command, const std::string& id) {
  sent.push_back({now_.wall, stepped().name_of(command.entity), command.setting, true});
  const auto [owner, native] = hub_of(id);
  owner->command(native, command.setting);
}

void Simulation::respond(const engine::Response& response) {
  responses.push_back(response);
  unanswered.erase(response.request);
}

void Simulation::write_log(const engine::Log& line) {
  if (line.is_alert) alerts.emplace_back(now_.wall, line.text);
}

void Simulation::deliver(const engine::Outgoing& outgoing) {
  const std::string name{config::name_of(outgoing.kind)};
  Value fields = expr::working_copy(outgoing.fields);
  if (outgoing.kind == engine::Outgoing::Kind::emit)
    fields.as_object().set("event", house_->adapters[outgoing.adapter].name + '>' + expr::to_text(fields["event"]));
  sent.push_back({now_.wall, name, expr::freeze(std::move(fields))});
  Answer answer = answers[name];
  if (outgoing.adapter != config::kNone) {
    hub(house_->adapters[outgoing.adapter].name)->send(outgoing, [&](const Value& /*value*/, const std::string& error) {
      if (!error.empty()) answer.error = error;
    });
  }
  const auto reply = [this, answer, ticket = outgoing.ticket, name, start = starts_] {
    if (start != starts_) return;
    if (ticket != 0) submit(engine::input::Result{ticket, answer.error.empty(), answer.value, answer.error});
    if (ticket == 0 && !answer.error.empty())
      submit(engine::input::Alert{"effect " + name, name + ": " + answer.error});
  };
  if (answer.after > 0) {
    later_.emplace(now_.steady + answer.after, reply);
  } else {
    reply();
  }
}

}  // namespace lamplighter::rehearse
