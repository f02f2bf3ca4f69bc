#include "api/live_views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/files.hpp"
#include "api/pages.hpp"
#include "api/views.hpp"
#include "engine/entity_view.hpp"
#include "engine/series.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::api {
namespace {

using engine::Core;
using engine::Millis;
using expr::Items;

constexpr std::size_t kMostShown = 100;

Value cite(const Core& core, config::Place place, const Onlooker& onlooker) {
  if (place.file == config::kNone) return {};
  const config::Sources& sources = core.house->sources;
  const config::SourceFile& file = sources.file(place.file);
  return fmt::format("{}:{}", onlooker.is_admin ? path_in_house(onlooker.house, file.path) : file.short_path,
                     sources.position(place).line);
}

Value wall_time(const Core& core, Millis elapsed) {
  return elapsed == engine::kNever ? Value{} : Value{core.clock.wall_at(elapsed)};
}

bool is_writable(const Core& core, engine::EntityId id) {
  if (core.spec(id).is_read_only || expr::to_truth(core.facts(id).attributes["read_only"])) return false;
  return std::ranges::none_of(config::words_of("motion door window presence leak smoke co binary_sensor"),
                              [&](std::string_view sensor) { return engine::is_of_class(core, id, sensor); });
}

Value view_finding(const Core& core, const engine::Finding& finding, const Onlooker& onlooker) {
  const bool is_hidden = finding.is_private && !onlooker.is_admin;
  Value values = Value::object();
  for (const auto& [name, value] : finding.values) {
    if (!is_hidden)
      values.as_object().set(
          name, value.is_container() && expr::weight_of(value) > 2'000 ? Value{expr::describe(value)} : value);
  }
  Items parts;
  for (const engine::Finding& part : finding.parts) parts.push_back(view_finding(core, part, onlooker));
  Value view = Value::object({{"kind", finding.kind},
                              {"text", is_hidden && finding.kind != "expression" ? "" : finding.text},
                              {"source", cite(core, finding.place, onlooker)},
                              {"verdict", is_hidden || finding.verdict == engine::Truth::unknown
                                              ? Value{}
                                              : Value{finding.verdict == engine::Truth::yes}},
                              {"values", std::move(values)},
                              {"deadline", is_hidden || finding.deadline == 0 ? Value{} : Value{finding.deadline}},
                              {"parts", Value::array(std::move(parts))}});
  if (!finding.error.empty() && !is_hidden) view.as_object().set("error", core.house->unloggable.redact(finding.error));
  return view;
}

Value view_run(const Core& core, const engine::Run& run, const Onlooker& onlooker) {
  constexpr std::array kWaits{"nothing", "time", "goal", "result", "children", "next_pass", "fade", "start"};
  Items waits;
  for (const engine::Task& task : run.tasks) {
    if (task.waiting.kind == engine::Waiting::Kind::children || task.path.empty()) continue;
    const std::vector<config::Action>& actions = core.house->blocks[task.path.back().block].actions;
    const config::Place place =
        task.path.back().at < actions.size() ? actions[task.path.back().at].place : config::Place{};
    // The line of an `http` or the like may have a password written in it.
    const bool is_shown = onlooker.is_admin || task.waiting.kind != engine::Waiting::Kind::result;
    waits.push_back(Value::object({{"for", kWaits[static_cast<std::size_t>(task.waiting.kind)]},
                                   {"text", is_shown ? engine::source_text(*core.house, place) : ""},
                                   {"source", cite(core, place, onlooker)},
                                   {"deadline", wall_time(core, task.waiting.deadline)}}));
  }
  return Value::object(
      {{"part", std::array{"then", "reset", "finally", "background"}[static_cast<std::size_t>(run.part)]},
       {"started", wall_time(core, run.started)},
       {"waits", Value::array(std::move(waits))}});
}

}  // namespace

Value live_entity(const Core& core, engine::EntityId id) {
  Value view = Value::object({{"ref", core.name_of(id)}, {"writable", is_writable(core, id)}});
  for (const char* name : {"name", "area", "kind", "class", "state", "available", "unit", "changed_at", "changed_by"})
    view.as_object().set(name, engine::entity_member(core, id, name));
  Value attributes = Value::object();
  for (const Value* source : {&core.facts(id).attributes, &core.spec(id).details}) {
    for (const auto& [key, value] : source->members()) {
      const std::string_view name = key.as_text();
      if (name != "raw" && name != "read_only" && view.as_object().find(name) == nullptr)
        attributes.as_object().set(key, engine::entity_member(core, id, name));
    }
  }
  const std::vector<std::string_view> series = engine::series_of(core, id);
  view.as_object().set("history", Value::array(Items{series.begin(), series.end()}));
  view.as_object().set("attributes", std::move(attributes));
  if (Value owed = view_debt(core, id); !owed.is_null()) view.as_object().set("owed", std::move(owed));
  return view;
}

Value live_rule(const Core& core, engine::RuleId id, const Onlooker& onlooker) {
  Value view = view_rule(core, id);
  view.as_object().set("source", cite(core, core.house->rules[id].place, onlooker));
  return view;
}

Value live_packs(const config::House& house) {
  Value packs = Value::object();
  for (const config::PackInstance& pack : house.packs) {
    Items feeds;
    for (const auto& [name, program] : pack.feeds) feeds.emplace_back(name);
    const std::filesystem::path folder{pack.folder};
    packs.as_object().set(
        pack.name, Value::object({{"pack", (folder.has_filename() ? folder : folder.parent_path()).filename().string()},
                                  {"description", pack.description},
                                  {"view", view_address(pack, "view.js")},
                                  {"style", view_address(pack, "view.css")},
                                  {"feeds", Value::array(std::move(feeds))}}));
  }
  return packs;
}

Value rule_details(engine::Engine& engine, engine::RuleId id, const Onlooker& onlooker) {
  const Core& core = engine.core();
  Value instances = Value::object();
  for (const engine::InstanceId each : core.instances_of[id]) {
    if (instances.members().size() == kMostShown) break;
    Items parts;
    for (const auto& [label, finding] : engine.inspect(each))
      parts.push_back(Value::object({{"label", label}, {"tree", view_finding(core, finding, onlooker)}}));
    const engine::Instance& instance = core.state.instances[each];
    Items runs;
    for (const engine::Run& run : instance.runs) {
      if (runs.size() < kMostShown) runs.push_back(view_run(core, run, onlooker));
    }
    instances.as_object().set(
        instance.item.is_entity() ? core.name_of(instance.item.as_entity()) : instance.key,
        Value::object({{"set", instance.is_set},
                       {"next_timer", wall_time(core, core.timers.of({engine::Watcher::Kind::instance, each}))},
                       {"parts", Value::array(std::move(parts))},
                       {"runs", Value::array(std::move(runs))}}));
  }
  return instances;
}

}  // namespace lamplighter::api
