// Which values of an input are worth trying, going by how the expressions use it.

#include <algorithm>
#include <cmath>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/unicode.hpp"
#include "rehearse/cone.hpp"

namespace lamplighter::rehearse {
namespace {

using config::EntityKind;
using config::House;
using config::Mention;
using config::Thing;
using expr::Value;

/// A sensor with more has its first ones tried.
constexpr std::size_t kMostThresholds = 12;

struct Usage {
  bool is_number = false;
  std::set<double> thresholds;
  std::set<std::string> words;
};

/// Whether the name at a place in an expression stands beside a comparison or arithmetic, or in a function of numbers.
bool is_used_as_number(std::string_view source, std::size_t offset) {
  std::size_t end = std::min(offset, source.size());
  for (std::size_t next = end;
       end < source.size() && (source[end] == '.' || expr::continues_name(expr::next_character(source, next)));
       next = end)
    end = std::max(next, end + 1);
  const std::string_view after = expr::trim_start(source.substr(end));
  const std::string_view before = expr::trim_end(source.substr(0, std::min(offset, source.size())));
  const auto is_sign = [](char byte) { return std::string_view{"<>+-*/%"}.find(byte) != std::string_view::npos; };
  if ((!after.empty() && is_sign(after.front())) || (!before.empty() && is_sign(before.back())) ||
      before.ends_with("<=") || before.ends_with(">="))
    return true;
  if (after.starts_with("==") || after.starts_with("!=") || after.starts_with("??")) {
    const std::string_view other = expr::trim_start(after.substr(after.find_first_not_of("=!?")));
    return !other.empty() && (expr::is_digit(other.front()) || other.front() == '-');
  }
  const std::string_view call = before.substr(0, before.rfind('('));
  return before.find(')', call.size()) == std::string_view::npos && call.size() < before.size() &&
         std::ranges::any_of(
             config::words_of("min max abs round floor ceil mean median constrain float int"),
             [&](std::string_view name) { return call.ends_with(name); });
}

class Gauge {
 public:
  Gauge(const House& house, const Cone& cone) : house_{house}, cone_{cone} {}

  /// `is_direct`: its mentions say what type it is. Otherwise they only add thresholds.
  void follow(const Thing& thing, const std::string& attribute, bool is_direct) {
    if (!seen_.insert(thing).second) return;
    std::set<config::ProgramId> programs;
    for (const Mention& each : cone_.footprint.mentions) {
      if (each.thing != thing || (each.member == "state" ? "" : each.member) != attribute) continue;
      usage.is_number |= is_direct && is_used_as_number(house_.programs[each.program].source, each.offset);
      programs.insert(each.program);
    }
    for (const config::ProgramId id : programs) add_constants(id, thing);
    for (const config::Event* event : cone_.footprint.events) add_filters(*event, thing, attribute);
    for (const config::VariableId id : cone_.variables) {
      const config::Variable& variable = house_.variables[id];
      const bool is_member = variable.kind == config::Variable::Kind::list &&
                             config::footprint_of_variable(house_, id).reads.contains(thing);
      if (is_member || (variable.kind == config::Variable::Kind::derived && programs.contains(variable.source.program)))
        follow({Thing::Kind::variable, id}, {}, is_direct && is_member);
    }
  }

  Usage usage;

 private:
  [[nodiscard]] Value first_value(const Thing& thing) const {
    if (thing.kind == Thing::Kind::variable) return house_.variables[thing.index].initial;
    return house_.entities[thing.index].is_virtual() ? house_.entities[thing.index].settings["state"] : Value{};
  }

  void add_constants(config::ProgramId id, const Thing& thing) {
    std::vector<double> numbers;
    for (const Value& constant : house_.programs[id].constants) {
      if (constant.is_number() && std::isfinite(constant.as_number())) numbers.push_back(constant.as_number());
      const bool is_member = std::ranges::any_of(cone_.footprint.mentions, [&](const Mention& each) {
        return constant.is_string() && each.member == constant.as_text();
      });
      if (constant.is_string() && !is_member && house_.programs[id].source.find_first_of("\"'") != std::string::npos)
        usage.words.emplace(constant.as_text());
    }
    bool has_base = false;
    // In `temperature < target - 0.5`, the constant is an offset from another value.
    for (const Mention& other : cone_.footprint.mentions) {
      const Value base = other.program == id && other.thing != thing ? first_value(other.thing) : Value{};
      if (!base.is_number()) continue;
      has_base = true;
      usage.thresholds.insert(base.as_number());
      for (const double offset : numbers)
        usage.thresholds.insert({base.as_number() - offset, base.as_number() + offset});
    }
    if (!has_base || numbers.size() > 1) usage.thresholds.insert(numbers.begin(), numbers.end());
  }

  void add_filters(const config::Event& event, const Thing& thing, const std::string& attribute) {
    const auto is_about = [&](const config::Subject& subject) {
      const std::vector<config::EntityId> entities = config::fixed_targets(house_, subject.entities);
      return subject.attribute == attribute &&
             (thing.kind == Thing::Kind::variable ? subject.variable == thing.index
                                                  : std::ranges::count(entities, thing.index) > 0);
    };
    if (std::ranges::none_of(event.subjects, is_about)) return;
    for (const auto* filter : {&event.from, &event.to}) {
      const Value given = *filter && (*filter)->is_constant() ? (*filter)->value : Value{};
      for (const Value& each : given.is_array() ? given.items() : expr::Items{given}) {
        usage.is_number |= each.is_number();
        if (each.is_number()) usage.thresholds.insert(each.as_number());
        if (each.is_string() && !config::parse_switch_word(each.as_text())) usage.words.emplace(each.as_text());
      }
    }
  }

  const House& house_;
  const Cone& cone_;
  std::set<Thing> seen_;
};

std::vector<Value> numbers_around(std::set<double> thresholds, const config::Domain& domain, const Value& first) {
  if (thresholds.empty()) thresholds.insert(first.is_number() ? first.as_number() : 0);
  while (thresholds.size() > kMostThresholds) thresholds.erase(std::prev(thresholds.end()));
  std::set<double> numbers = thresholds;
  const double reach = std::max(domain.step, 1.0);
  numbers.insert({*thresholds.begin() - reach, *thresholds.rbegin() + reach});
  for (auto low = thresholds.begin(), high = std::next(low); high != thresholds.end(); low = high++)
    numbers.insert((*low + *high) / 2);
  std::vector<Value> values;
  if (first.is_number()) values.push_back(first);
  for (double number : numbers) {
    const double origin = std::isfinite(domain.min) ? domain.min : 0;
    if (domain.step > 0) number = origin + (std::round((number - origin) / domain.step) * domain.step);
    const Value value = std::clamp(std::round(number * 1e6) / 1e6, domain.min, domain.max);
    if (std::ranges::none_of(values, [&](const Value& each) { return same_data(each, value); }))
      values.push_back(value);
  }
  return values;
}

}  // namespace

std::vector<Value> values_to_try(const House& house, const Cone& cone, const Thing& thing,
                                 const std::string& attribute) {
  static const config::Domain any;
  const config::Entity* entity = thing.kind == Thing::Kind::entity ? &house.entities[thing.index] : nullptr;
  const config::Domain& domain = entity != nullptr && attribute.empty() ? *entity->domain : any;
  const Value first = entity == nullptr      ? house.variables[thing.index].initial
                      : entity->is_virtual() ? entity->settings["state"]
                                             : Value{};
  Gauge gauge{house, cone};
  gauge.follow(thing, attribute, true);
  const Usage& usage = gauge.usage;
  if (domain.is_binary() || first.is_bool()) return {expr::to_truth(first), !expr::to_truth(first)};
  const bool has_unit = entity != nullptr && attribute.empty() && !entity->details["unit"].is_null();
  if (domain.kind == EntityKind::number || first.is_number() ||
      (!domain.wants_text() && !first.is_string() && (usage.is_number || has_unit)))
    return numbers_around(usage.thresholds, domain, first);
  std::vector<Value> values;
  if (!first.is_null()) values.push_back(first);
  const std::vector<std::string> words =
      domain.options.empty() ? std::vector<std::string>{usage.words.begin(), usage.words.end()} : domain.options;
  if (first.is_null() && !words.empty() && domain.options.empty()) values.emplace_back("something else");
  for (const std::string& word : words) {
    if (!same_data(first, word)) values.emplace_back(word);
  }
  if (values.empty()) values = {false, true};
  return values;
}

}  // namespace lamplighter::rehearse
