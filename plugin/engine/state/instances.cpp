#include "engine/state/instances.hpp"

#include <algorithm>

#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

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

}  // namespace

Instances::Instances(const InstancesUses& uses) : Uses{uses} {
  rows_.reserve(house_.rules.size());
  for (const config::Rule& rule : house_.rules) {
    const RuleId id = rules_.add({rule.enabled});
    if (rule.for_each == kNone) add(id, {}, {});
  }
}

bool Instances::is_rule_set(RuleId rule) const {
  return std::ranges::any_of(of(rule), [&](InstanceId each) { return rows_[each].is_set; });
}

InstanceId Instances::find(RuleId rule, const std::string& key) const {
  const auto order_at = [&](InstanceId each) -> const std::string& { return rows_[each].order; };
  for (const InstanceId each : std::ranges::equal_range(of(rule), order_of(key), {}, order_at)) {
    if (rows_[each].key == key) return each;
  }
  return kNone;
}

void Instances::record_key(InstanceId id, std::string& key) const {
  key.assign("instance/").append(rule_of(id).name).append("/").append(rows_[id].key);
}

InstanceId Instances::add(RuleId rule_id, std::string key, Value item) {
  const config::Rule& rule = house_.rules[rule_id];
  Pool& pool = pool_.edit();
  if (pool.free.empty()) pool.free.push_back(pool.end++);
  const InstanceId id = pool.free.back();
  pool.free.pop_back();
  rows_.grow_to(pool.end);
  Instance& instance = rows_.edit(id);
  instance = {.life = Instance::Life::active,
              .rule = rule_id,
              .key = std::move(key),
              .item = std::move(item),
              .memories = Memories(rule.memories + rule.lines.size())};
  instance.order = order_of(instance.key);
  for (const config::RuleVariable& variable : rule.variables) instance.variables.push_back(variable.initial);
  std::vector<InstanceId>& siblings = by_rule_.edit(rule_id);
  const auto order_at = [&](InstanceId each) -> const std::string& { return rows_[each].order; };
  siblings.insert(std::ranges::upper_bound(siblings, instance.order, {}, order_at), id);
  scheduler_.wake_instance(id);
  return id;
}

void Instances::remove(InstanceId id) {
  std::erase(by_rule_.edit(rows_[id].rule), id);
  set_timer(id, kNever);
  scheduler_.watchers().begin({Watcher::Kind::instance, id});
  record_key(id, unsaved_.dropped.emplace_back());
  rows_.edit(id) = {};
  pool_.edit().free.push_back(id);
}

void Instances::set_life(InstanceId id, Instance::Life life) {
  rows_.edit(id).life = life;
  scheduler_.wake_instance(id);
}

void Instances::set_enabled(RuleId rule, bool is_enabled) {
  rules_.edit(rule).is_enabled = is_enabled;
  scheduler_.changed({Cell::Kind::rule, rule});
  step_.outcome().rules.push_back(rule);
}

bool Instances::set_flag(InstanceId id, bool is_set) {
  if (rows_[id].is_set == is_set) return false;
  rows_.edit(id).is_set = is_set;
  scheduler_.changed({Cell::Kind::rule, rows_[id].rule});
  step_.outcome().rules.push_back(rows_[id].rule);
  return true;
}

void Instances::remember(InstanceId id, Memories memories) {
  if (memories != rows_[id].memories) rows_.edit(id).memories = std::move(memories);
}

void Instances::forget_verdicts(InstanceId id) {
  Instance& instance = rows_.edit(id);
  instance.verdict = Truth::unknown;
  instance.is_set = false;
  std::ranges::fill(instance.memories, Memory{});
}

void Instances::set_variable(InstanceId id, std::uint32_t index, Value value) {
  if (same_data(rows_[id].variables[index], value, true)) return;
  rows_.edit(id).variables[index] = std::move(value);
  scheduler_.wake_instance(id);
}

void Instances::set_timer(InstanceId id, Millis at) {
  scheduler_.timers().set({Watcher::Kind::instance, id}, at, rows_[id].rule, rows_[id].order);
}

template <class Visit>
void Instances::for_each_condition(const config::Rule& rule, Visit visit) {
  if (rule.when) visit(*rule.when);
  for (const config::Condition& each : rule.tracked) visit(each);
  for (const config::KeepLine& line : rule.lines) {
    if (line.when) visit(*line.when);
  }
}

void Instances::age(const Ageing& ageing) {
  for (InstanceId id = 0; id < size(); ++id) {
    if (rows_[id].life == Instance::Life::free) continue;
    Memories& memories = rows_.edit(id).memories;
    for_each_condition(rule_of(id), [&](const config::Condition& each) { ageing.age(each, memories); });
    ageing.age_holds(memories);
  }
}

void Instances::digest(Digest& digest, InstanceId id) const {
  // The key and its order follow from the item.
  const auto& [life, rule, key, order, item, verdict, is_set, memories, variables] = rows_[id];
  digest.value(item);
  digest.add(life, verdict, is_set);
  for_each_condition(rule_of(id),
                     [&](const config::Condition& each) { digest_memories(digest, each, rows_[id].memories); });
  for (const config::Event& each : rule_of(id).on) digest_event(digest, each, memories);
  for (std::size_t line = rule_of(id).memories; line < memories.size(); ++line) digest.add(memories[line].output);
  for (const Value& each : variables) digest.timeless(each);
}

void Instances::check() const {
  std::size_t count = 0;
  for (RuleId rule = 0; rule < house_.rules.size(); ++rule) {
    count += of(rule).size();
    ensure(house_.rules[rule].for_each != kNone || of(rule).size() == 1, "a rule without for_each has one instance");
    ensure(std::ranges::is_sorted(of(rule), {}, [&](InstanceId id) { return rows_[id].order; }),
           "instances are in the order of their keys");
    for (const InstanceId id : of(rule))
      ensure(rows_[id].rule == rule && rows_[id].life != Instance::Life::free, "an instance is listed under its rule");
  }
  ensure(count + pool_->free.size() == pool_->end, "each row is in use or free");
}

}  // namespace lamplighter::engine
