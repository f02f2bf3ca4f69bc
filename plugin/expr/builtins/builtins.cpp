#include "expr/builtins/builtins.hpp"

#include <fmt/core.h>

#include <array>

#include "expr/freeze.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {
namespace {

Value ask(Call& call) { return call.ask(); }

constexpr auto kHouseBuiltins = std::to_array<Builtin>({
    {"getEntity", ask, Builtin::Trait::pure, Query::get_entity},
    {"matchEntities", ask, Builtin::Trait::pure, Query::match_entities},
    {"isRuleSet", ask, Builtin::Trait::pure, Query::is_rule_set},
    {"isRuleEnabled", ask, Builtin::Trait::pure, Query::is_rule_enabled},
    {"getRule", ask, Builtin::Trait::pure, Query::get_rule},
    {"performAction", ask, Builtin::Trait::changes, Query::perform_action},
    {"alarm", ask, Builtin::Trait::pure, Query::alarm},
    {"sunTime", ask, Builtin::Trait::pure, Query::sun_time},
    {"refuse", ask, Builtin::Trait::changes, Query::refuse},
});

}  // namespace

const std::vector<Builtin>& builtins() {
  static const std::vector<Builtin> all = [] {
    std::vector<Builtin> joined{kHouseBuiltins.begin(), kHouseBuiltins.end()};
    for (const auto table : {number_builtins(), period_builtins(), type_builtins(), text_builtins(), pattern_builtins(),
                             encoding_builtins(), format_builtins(), collection_builtins(), time_builtins()}) {
      joined.insert(joined.end(), table.begin(), table.end());
    }
    std::ranges::sort(joined, {}, &Builtin::name);
    return joined;
  }();
  return all;
}

std::optional<std::uint32_t> find_builtin(std::string_view name) {
  const auto found = std::ranges::lower_bound(builtins(), name, {}, &Builtin::name);
  if (found == builtins().end() || found->name != name) return std::nullopt;
  return static_cast<std::uint32_t>(found - builtins().begin());
}

Value Call::known(const Value& value) {
  Value state = settle(value, host_);
  met_unknown_ |= state.is_unknown();
  return state;
}

Value Call::measured(const Value& value) {
  met_unknown_ |= value.is_missing();
  return known(value);
}

Value Call::data(std::size_t index) { return settle_deeply(value(index), host_, budget_); }

double Call::number(std::size_t index) {
  if (raw(index).is_number()) return raw(index).as_number();
  met_unknown_ |= raw(index).is_missing();
  return number_of(value(index), budget_);
}

std::int64_t Call::integer(std::size_t index) { return to_integer(number(index)); }

Value Call::text(std::size_t index) { return text_of(value(index), host_, budget_); }

Value Call::letters(std::size_t index, std::size_t byte_cost) {
  Value result = text(index);
  budget_.spend(result.as_text().size() * byte_cost);
  return result;
}

Array& Call::array(std::size_t index) {
  if (!value(index).is_array()) needs("an array", index);
  return raw(index).as_array();
}

const Items& Call::items(std::size_t index) {
  const Array& given = array(index);
  budget_.spend(given.size() * 2);
  return given.items();
}

void Call::admit(const Container& target, const Value& value) { budget_.spend(refuse_cycle(target, value)); }

void Call::fail(std::string_view problem) const { throw Error{fmt::format("{}() {}", builtin_.name, problem)}; }

void Call::needs(std::string_view wanted, std::size_t index) const {
  fail(fmt::format("needs {}, not {}", wanted, type_name(raw(index))));
}

void Call::check_text_size(std::size_t bytes) const {
  if (bytes > limits::kTextBytes) fail("would make text longer than 8 MiB");
}

void Call::check_count(std::size_t elements) const {
  if (elements > limits::kElements) fail("would make an array of more than 1,000,000 elements");
}

Value Call::ask() {
  std::array<Value, 3> arguments;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    // An entity may stand for its own id. The rest is copied, since the host may keep it.
    arguments[at] = at == 0 && raw(0).is_entity() ? raw(0) : freeze(data(at));
  }
  if (met_unknown_ || !builtin_.query) return {};
  budget_.spend(host_.price_of(*builtin_.query, arguments));
  return host_.answer(*builtin_.query, arguments);
}

}  // namespace lamplighter::expr
