// The hub's entities, as templates see them.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"
#include "importer/templates/library.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

Term attributes_of(const Term& state) {
  return state.entity.empty() ? call("ha_attributes", {state}, Type::map)
                              : plain_member({state.entity}, "hub_attributes", Type::map);
}

bool is_own(const Term& state, const Setting& setting) {
  return !setting.own_id.empty() && state.code == setting.own_id;
}

/// Nothing if the attribute is one like any other.
std::optional<Term> special_attribute(const Term& state, const Term& name, Setting& setting) {
  const std::string key = name.is_constant_text() ? expr::to_text(*name.constant) : "";
  if (key.starts_with("entity_picture") || key == "access_token")
    throw Unsupported{"a template reads the address of a picture, which only the hub has"};
  if (key != "last_triggered") return std::nullopt;
  Term known = call("ha_moment_or", {plain_member(attributes_of(state), key), constant_term({})}, Type::moment);
  if (!is_own(state, setting)) return known;
  setting.reads_last_run = true;
  return infix({kLastRun}, "??", known, Type::moment);
}

Term state_attribute(Arguments& given) {
  const Term state = state_of(given.get(0), given.setting);
  const Term name = given.get(1);
  if (std::optional<Term> special = special_attribute(state, name, given.setting)) return *special;
  if (name.is_constant_text()) return plain_member(attributes_of(state), name.constant->as_text());
  return call("ha_default", {item_of(attributes_of(state), name), constant_term({})}, Type::any);
}

Term word_of(Arguments& given) { return state_member(state_of(given.get(0), given.setting), "state", given.setting); }

Term is_state(Arguments& given) {
  const Term wanted = given.get(1);
  if (wanted.type == Type::list) return membership(word_of(given), wanted);
  return wanted.type == Type::any
             ? call("ha_in", {word_of(given), call("ha_flatten", {list_of({wanted})}, Type::list)}, Type::truth)
             : equality(word_of(given), wanted, false);
}

Term is_state_attribute(Arguments& given) {
  const Term attribute = state_attribute(given);
  const Term wanted = given.get(2);
  const Term is_same = equality(attribute, wanted, false);
  return wanted.type == Type::any || wanted.type == Type::none
             ? infix(negation(is_none(attribute)), "and", is_same, Type::truth)
             : is_same;
}

Term has_value(Arguments& given) {
  return negation(membership(word_of(given), constant_term(Value::array({"unavailable", "unknown"}))));
}

Term expanded(Arguments& given) {
  std::vector<Term> ids = given.rest(0);
  for (Term& each : ids) {
    if (each.type == Type::state) each = state_member(each, "entity_id", given.setting);
    if (each.item == Type::state) each.item = Type::text;
  }
  Term states = call("ha_expand", {list_of(ids)}, Type::list);
  states.item = Type::state;
  return states;
}

// clang-format off
constexpr auto kStateBuiltins = std::to_array<Builtin>({
    {"states", word_of}, {"state_attr", state_attribute}, {"expand", expanded},
    {"is_state", is_state}, {"is is_state", is_state},
    {"is_state_attr", is_state_attribute}, {"is is_state_attr", is_state_attribute},
    {"has_value", has_value}, {"is has_value", has_value},
});
// clang-format on

}  // namespace

bool is_entity_id(std::string_view text) {
  const auto is_slug = [](std::string_view part) {
    return !part.empty() && part.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
  };
  const std::size_t dot = text.find('.');
  return dot != std::string_view::npos && is_slug(text.substr(0, dot)) && is_slug(text.substr(dot + 1)) &&
         !expr::is_digit(text[0]);
}

Term state_of(const Term& id, const Setting& setting) {
  const std::string known = id.is_constant_text() ? expr::to_lower(id.constant->as_text()) : "";
  const Term text = is_entity_id(known) ? constant_term(known) : as_string(id);
  Term state{text.code, Type::state, text.grip};
  state.entity = is_entity_id(known) ? setting.hub + '>' + known : id.entity;
  return state;
}

Term state_member(const Term& state, const std::string& name, Setting& setting) {
  Term id{state.code, Type::text, state.grip};
  id.entity = state.entity;
  id.is_trimmed = true;
  if (name == "entity_id") return id;
  if (name == "state")
    return state.entity.empty() ? call("ha_state", {id}, Type::text)
                                : plain_member({state.entity}, "hub_state", Type::text);
  if (name == "name") return call("ha_name", {id, attributes_of(state)}, Type::text);
  if (name == "domain" || name == "object_id")
    return {fmt::format(R"(split({}, ".")[{}])", id.code, name == "domain" ? 0 : 1), Type::text};
  if (name == "last_changed")
    return plain_member(state.entity.empty() ? call("ha_entity", {id}, Type::any) : Term{state.entity},
                        "hub_changed_at", Type::moment);
  if (name != "attributes") throw Unsupported{"a template reads the `" + name + "` of a state"};
  Term attributes = attributes_of(state);
  attributes.member = [state, &setting](const std::string& key) {
    return special_attribute(state, constant_term(key), setting)
        .value_or(item_of(attributes_of(state), constant_term(key)));
  };
  return attributes;
}

Term all_states(Setting& setting) {
  Term all{"all states", Type::record};
  all.member = [&setting](const std::string& first) {
    if (first.find('.') != std::string::npos) return state_of(constant_term(first), setting);
    Term domain{"a domain's states", Type::record};
    domain.member = [&setting, first](const std::string& second) {
      return state_of(constant_term(first + '.' + second), setting);
    };
    return domain;
  };
  return all;
}

std::span<const Builtin> state_builtins() { return kStateBuiltins; }

}  // namespace lamplighter::importer
