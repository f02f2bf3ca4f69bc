#include "fuzz/rig.hpp"

#include "engine/view.hpp"
#include "expr/json.hpp"
#include "fuzz/targets.hpp"
#include "model/topics.hpp"
#include "support/files.hpp"

namespace lamplighter::fuzz {

config::LoadOptions load_options() {
  return {.adapters = adapters::schemas_of(adapters::shipped_adapters()),
          .pack_folders = {test::source_path("rules")},
          .environment = [](const std::string& /*name*/) { return "from the environment"; },
          .zone = expr::Zone{}};
}

std::shared_ptr<const config::House> load_house(const std::string& name) {
  const config::Loaded loaded =
      config::load_house(test::source_path("tests/fuzz/houses/" + name + ".yaml"), load_options());
  require(loaded.house != nullptr, loaded.report);
  return loaded.house;
}

Rig::Rig(std::shared_ptr<const config::House> house)
    : engine_{std::move(house), {.limits = kLimits, .checks_itself = true}} {
  recorder_.start(now_, {});
}

engine::Verdict Rig::apply(const engine::Input& input) {
  const engine::Outcome outcome = recorder_.step(now_, input);
  has_stepped_ |= outcome.verdict.ok() && !std::holds_alternative<engine::input::Tick>(input) &&
                  !std::holds_alternative<engine::input::Link>(input);
  for (const engine::Effect& effect : outcome.effects) {
    if (on_effect) on_effect(effect);
  }
  if (on_outcome) on_outcome(outcome);
  return outcome.verdict;
}

void Rig::settle() {
  for (int steps = 0; !backlog_.empty() && steps < 100; ++steps) {
    const engine::Input next = std::move(backlog_.front());
    backlog_.pop_front();
    apply(next);
  }
}

void Rig::advance(engine::Millis duration) {
  now_.wall += duration;
  now_.steady += duration;
  apply(engine::input::Tick{});
  settle();
}

void Rig::command_all(std::string_view json) {
  const expr::Value value = config::parse_payload(json);
  for (engine::EntityId id = 0; id < std::min(engine_.core().entity_count(), 60U); ++id)
    apply(engine::input::Write{{{engine_.core().id_of(id), value}}});
  settle();
}

void Rig::report(std::vector<engine::Reading> readings) {
  for (engine::Reading& reading : readings) reading.id.insert(0, "hub>");
  if (!readings.empty()) submit(engine::input::Report{std::move(readings)});
}

void Rig::lost(const std::string& problem, adapters::Cure /*cure*/) {
  is_lost_ = true;
  submit(engine::input::Link{"hub", false, problem});
}

std::vector<std::pair<std::string, expr::Value>> Rig::unconfirmed() const {
  std::vector<std::pair<std::string, expr::Value>> commands;
  for (engine::EntityId id = 0; id < engine_.core().entity_count(); ++id) {
    if (const expr::Value setting = view().repeatable_command(id); !setting.is_null())
      commands.emplace_back(config::split_id(view().id_of(id)).native, setting);
  }
  return commands;
}

void Rig::check_records() {
  const engine::HouseView& view = engine_.core();
  for (engine::EntityId id = 0; id < std::min(view.entity_count(), 60U); ++id)
    expr::parse_json(expr::to_json(view.entity_object(id)));
  engine::Engine next{view.shared_house(), {.limits = kLimits, .checks_itself = true}};
  next.start(now_, engine_.take_unsaved());
  for (const engine::Alert& alert : next.core().alerts()) require(!alert.key.starts_with("restore "), alert.message);
  const store::Batch batch = recorder_.take();
  for (const store::Page& page : batch.pages) {
    for (const std::string_view line : lines_of(page.lines)) store::decode(view.house(), line);
  }
  for (const auto& [whose, stories] : batch.stories) {
    store::Story read;
    store::decode_body(store::encode_body(stories.back()), read);
  }
}

}  // namespace lamplighter::fuzz
