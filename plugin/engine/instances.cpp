#include "engine/instances.hpp"

#include <algorithm>
#include <map>

#include "engine/changes.hpp"
#include "engine/derived.hpp"
#include "engine/runs.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::engine {
namespace {

constexpr std::size_t kMostInstances = 100'000;

std::string key_of(const Core& core, const Value& item) {
  const Value plain =
      expr::replace_entities(item, [&](EntityId entity) { return Value{core.state.entities[entity].id}; });
  return item.is_entity() ? std::string{plain.as_text()} : expr::to_json(plain);
}

std::string order_of(std::string_view key) {
  constexpr std::size_t kWidth = 12;
  std::string order;
  for (std::string_view rest = key; !rest.empty();) {
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    if (digits > 0 && digits < kWidth) order.append(kWidth - digits, '0');
    order += rest.substr(0, std::max<std::size_t>(digits, 1));
    rest.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  // `07` and `7` are still two.
  return order == key ? order : order + '\0' + std::string{key};
}

void free_instance(Core& core, InstanceId id) {
  const Watcher watcher{Watcher::Kind::instance, id};
  core.set_timer(watcher, kNever);
  core.watchers.begin(watcher);
  set_instance_record_key(core, id, core.dropped_records.emplace_back());
  core.state.instances.edit(id) = {};
  core.free_instances.push_back(id);
  core.instances_came_or_went = true;
}

}  // namespace

void set_flag(Core& core, InstanceId id, bool is_set) {
  if (core.state.instances[id].is_set == is_set) return;
  core.state.instances.edit(id).is_set = is_set;
  core.notify({Cell::Kind::rule, core.state.instances[id].rule});
  core.outcome.rules.push_back(core.state.instances[id].rule);
  refresh_variables(core);
}

InstanceId add_instance(Core& core, RuleId id, std::string key, Value item) {
  const config::Rule& rule = core.house->rules[id];
  if (core.free_instances.empty()) {
    core.free_instances.push_back(core.state.instances.add({}));
    core.instance_attention.emplace_back();
  }
  const InstanceId added = core.free_instances.back();
  core.free_instances.pop_back();
  core.instances_came_or_went = true;
  Instance& instance = core.state.instances.edit(added);
  instance = {.life = Instance::Life::active,
              .rule = id,
              .key = std::move(key),
              .item = std::move(item),
              .memories = Memories(rule.memories + rule.lines.size())};
  instance.order = order_of(instance.key);
  for (const config::RuleVariable& variable : rule.variables) instance.variables.push_back(variable.initial);
  std::vector<InstanceId>& siblings = core.instances_of[id];
  const auto key_at = [&](InstanceId each) -> const std::string& { return core.state.instances[each].order; };
  siblings.insert(std::ranges::upper_bound(siblings, instance.order, {}, key_at), added);
  core.mark({Watcher::Kind::instance, added});
  return added;
}

void sync_roster(Core& core, RuleId id) {
  const config::Rule& rule = core.house->rules[id];
  const Facts& roster = core.state.variables[rule.roster].facts;
  if (roster.value.is_unknown()) return;
  std::map<std::string, Value> wanted;
  try {
    const Value members = members_of_value(roster.value);
    if (members.items().size() > kMostInstances) throw expr::Error{"a for_each has at most 100,000 members"};
    for (const Value& item : members.items()) wanted.try_emplace(key_of(core, item), item);
  } catch (const expr::Error& error) {
    core.fault(rule.place, rule.name, error);
    return;
  }
  for (const InstanceId each : std::vector{core.instances_of[id]}) {
    const bool stays = wanted.erase(core.state.instances[each].key) > 0;
    if (stays != (core.state.instances[each].life == Instance::Life::active)) {
      core.state.instances.edit(each).life = stays ? Instance::Life::active : Instance::Life::leaving;
      core.mark({Watcher::Kind::instance, each});
      if (!stays) set_flag(core, each, false);
      forget_verdicts(core, each);
      if (!stays) stop_all_runs(core, each);
      if (!stays && core.origin == Origin::load) mark_changes(core, each, Change::Fate::abandoned);
    }
    if (!stays && core.state.instances[each].runs.empty()) {
      for (const Change& change : std::vector{core.state.instances[each].changes}) {
        if (change.fate == Change::Fate::abandoned) put_back(core, change, rule.name);
      }
      std::erase(core.instances_of[id], each);
      free_instance(core, each);
    }
  }
  for (auto& [key, item] : wanted) add_instance(core, id, key, std::move(item));
  core.outcome.rules.push_back(id);
}

void index_instances(Core& core) {
  core.instances_of.assign(core.house->rules.size(), {});
  core.free_instances.clear();
  for (InstanceId id = 0; id < core.state.instances.size(); ++id) {
    const Instance& instance = core.state.instances[id];
    (instance.life == Instance::Life::free ? core.free_instances : core.instances_of[instance.rule]).push_back(id);
  }
  for (std::vector<InstanceId>& siblings : core.instances_of) {
    std::ranges::sort(siblings, {},
                      [&](InstanceId each) -> const std::string& { return core.state.instances[each].order; });
  }
}

void set_instance_record_key(const Core& core, InstanceId id, std::string& key) {
  key.assign("instance/").append(core.rule_of(id).name).append("/").append(core.state.instances[id].key);
}

}  // namespace lamplighter::engine
