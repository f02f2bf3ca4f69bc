#include "api/live/live_views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/dashboard/files.hpp"
#include "api/dashboard/pages.hpp"
#include "api/views.hpp"
#include "engine/view.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::api {
namespace {

using engine::HouseView;
using engine::Millis;
using expr::Items;

constexpr std::size_t kMostShown = 100;

Value cite(const HouseView& live, config::Place place, const Viewer& viewer) {
  if (place.file == config::kNone) return {};
  const config::Sources& sources = live.house().sources;
  const config::SourceFile& file = sources.file(place.file);
  return fmt::format("{}:{}", viewer.is_admin ? path_in_house(viewer.house, file.path) : file.short_path,
                     sources.position(place).line);
}

bool is_writable(const HouseView& live, engine::EntityId id) {
  if (live.spec(id).is_read_only || expr::to_truth(live.facts(id).attributes["read_only"])) return false;
  // Somebody has to play a make-believe sensor.
  const config::AdapterId adapter = live.spec(id).adapter;
  if (adapter != config::kNone && live.house().adapters[adapter].type == "simulated") return true;
  const std::string device_class = expr::to_text(live.member(id, "class"));
  return std::ranges::count(config::words_of("motion door window presence leak smoke co binary_sensor"),
                            device_class) == 0;
}

/// The tests of a disabled rule are tried out as if they began now, but no timer runs for them.
void drop_deadlines(engine::ConditionStatus& finding) {
  finding.deadline = 0;
  for (engine::ConditionStatus& part : finding.parts) drop_deadlines(part);
}

Value view_finding(const HouseView& live, const engine::ConditionStatus& finding, const Viewer& viewer) {
  const bool is_hidden = finding.is_private && !viewer.is_admin;
  Value values = Value::object();
  for (const auto& [name, value] : finding.values) {
    if (!is_hidden)
      values.as_object().set(
          name, value.is_container() && expr::weight_of(value) > 2'000 ? Value{expr::describe(value)} : value);
  }
  Items parts;
  for (const engine::ConditionStatus& part : finding.parts) parts.push_back(view_finding(live, part, viewer));
  Value view = Value::object({{"kind", finding.kind},
                              {"text", is_hidden && finding.kind != "expression" ? "" : finding.text},
                              {"source", cite(live, finding.place, viewer)},
                              {"verdict", is_hidden || finding.verdict == engine::Truth::unknown
                                              ? Value{}
                                              : Value{finding.verdict == engine::Truth::yes}},
                              {"private", finding.is_private},
                              {"values", std::move(values)},
                              {"deadline", is_hidden || finding.deadline == 0 ? Value{} : Value{finding.deadline}},
                              {"parts", Value::array(std::move(parts))}});
  if (!finding.error.empty() && !is_hidden)
    view.as_object().set("error", live.house().unloggable.redact(finding.error));
  return view;
}

Value view_run(const HouseView& live, const engine::InstanceStatus::Run& run, const Viewer& viewer) {
  Items waits;
  for (const auto& [kind, place, deadline] : run.waits) {
    // The line of an `http` or the like may have a password written in it.
    const bool is_shown = viewer.is_admin || kind != "result";
    waits.push_back(Value::object({{"for", kind},
                                   {"text", is_shown ? live.house().sources.rest_of_line(place) : ""},
                                   {"source", cite(live, place, viewer)},
                                   {"deadline", time_or_null(deadline)}}));
  }
  return Value::object({{"part", run.part}, {"started", run.started}, {"waits", Value::array(std::move(waits))}});
}

}  // namespace

Value live_entity(const HouseView& live, engine::EntityId id) {
  Value view = Value::object({{"ref", live.name_of(id)}, {"writable", is_writable(live, id)}});
  for (const char* name : {"name", "area", "kind", "class", "state", "available", "reachable", "unit", "changed_at",
                           "changed_by", "last_actor"})
    view.as_object().set(name, live.member(id, name));
  Value attributes = Value::object();
  for (const Value* source : {&live.facts(id).attributes, &live.spec(id).details}) {
    for (const auto& [key, value] : source->members()) {
      const std::string_view name = key.as_text();
      if (name != "raw" && name != "read_only" && view.as_object().find(name) == nullptr)
        attributes.as_object().set(key, live.member(id, name));
    }
  }
  const std::vector<std::string_view> series = live.series_of(id);
  view.as_object().set("history", Value::array(Items{series.begin(), series.end()}));
  view.as_object().set("attributes", std::move(attributes));
  if (Value owed = live.owed(id); !owed.is_null()) view.as_object().set("owed", std::move(owed));
  return view;
}

Value live_rule(const HouseView& live, engine::RuleId id, const Viewer& viewer) {
  Value view = view_rule(live, id);
  view.as_object().set("source", cite(live, live.house().rules[id].place, viewer));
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

Value rule_details(engine::Engine& engine, engine::RuleId id, const Viewer& viewer) {
  const HouseView& live = engine.core();
  const config::VariableId members = live.house().rules[id].for_each;
  const bool are_private = members != config::kNone && live.house().variables[members].is_private;
  Value instances = Value::object();
  for (const engine::InstanceId each : live.instances_of(id)) {
    if (instances.members().size() == kMostShown) break;
    Items parts;
    for (auto& [label, finding] : engine.inspect(each)) {
      if (!live.rule(id).is_enabled) drop_deadlines(finding);
      parts.push_back(Value::object({{"label", label}, {"tree", view_finding(live, finding, viewer)}}));
    }
    const engine::InstanceStatus instance = live.instance(each);
    Items runs;
    for (const engine::InstanceStatus::Run& run : instance.runs) {
      if (runs.size() < kMostShown) runs.push_back(view_run(live, run, viewer));
    }
    const std::string name =
        are_private && !viewer.is_admin ? fmt::format("#{}", instances.members().size() + 1) : instance.name;
    instances.as_object().set(name, Value::object({{"set", instance.is_set},
                                                   {"private", are_private},
                                                   {"next_timer", time_or_null(instance.next_timer)},
                                                   {"parts", Value::array(std::move(parts))},
                                                   {"runs", Value::array(std::move(runs))}}));
  }
  return instances;
}

}  // namespace lamplighter::api
