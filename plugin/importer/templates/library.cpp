#include "importer/templates/library.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

/// With a dot, a map's own methods come before its keys.
constexpr std::string_view kMapMethods = "items keys values get copy update pop clear";

Unsupported unsupported(const std::string& name, std::string_view how) {
  return Unsupported{fmt::format("a template uses `{}`{}", name.substr(name.starts_with('.') ? 1 : 0), how)};
}

}  // namespace

std::string Setting::new_name(std::string_view wanted) {
  std::string name = free_name(wanted);
  for (int number = 2; name == hub || !taken_names.insert(name).second; ++number)
    name = fmt::format("{}_{}", free_name(wanted), number);
  return name;
}

std::optional<Term> Arguments::find(std::size_t at, std::string_view keyword) {
  if (at < positional_.size()) {
    used_.insert(at);
    return positional_[at];
  }
  const auto found = std::ranges::find(named_, keyword, &std::pair<std::string, Term>::first);
  if (found == named_.end()) return std::nullopt;
  Term term = std::move(found->second);
  named_.erase(found);
  return term;
}

Term Arguments::get(std::size_t at, std::string_view keyword) {
  if (std::optional<Term> found = find(at, keyword)) return std::move(*found);
  throw unsupported(name_, " with too few arguments");
}

Value Arguments::constant(std::size_t at, std::string_view keyword, const Value& otherwise) {
  const Term given = get(at, keyword, otherwise);
  if (!given.constant) throw unsupported(name_, " with an argument that is worked out");
  return *given.constant;
}

std::vector<Term> Arguments::rest(std::size_t from) {
  std::vector<Term> terms;
  for (; from < positional_.size(); ++from) terms.push_back(get(from));
  return terms;
}

void Arguments::check_all_used() const {
  if (!named_.empty() || used_.size() < positional_.size()) throw unsupported(name_, " with a rare argument");
}

Term apply(Arguments arguments) {
  for (const auto table : {value_builtins(), text_builtins(), list_builtins(), state_builtins(), time_builtins()}) {
    const auto found = std::ranges::find(table, arguments.name(), &Builtin::name);
    if (found == table.end()) continue;
    Term result = found->translate(arguments);
    arguments.check_all_used();
    return result;
  }
  throw unsupported(arguments.name(), "");
}

Term member_of(const Term& base, const Term& key, Setting& setting) {
  if (base.code == all_states(setting).code && !key.constant) return state_of(key, setting);
  if (base.type == Type::list && base.item == Type::state) {
    Term ids = base;
    ids.item = Type::text;
    return state_of(as_string(item_of(ids, key)), setting);
  }
  if (base.is_data() && !base.member) {
    if (key.is_constant_text() && base.type != Type::list && config::lists_word(kMapMethods, key.constant->as_text()))
      throw Unsupported{"a template reads a member that is named like a method"};
    return item_of(base, key);
  }
  if (!key.is_constant_text() && base.is_data()) return item_of(base, key);
  if (!key.is_constant_text()) throw Unsupported{"a template works out the name of a member"};
  const std::string name{key.constant->as_text()};
  if (base.member) return base.member(name);
  return base.type == Type::state ? state_member(base, name, setting) : time_member(base, name);
}

Term item_named(const std::string& name, const Term& list) { return {name, list.item}; }

Term each_of(const std::string& name, const Term& list, const std::optional<Term>& test,
             const std::optional<Term>& body) {
  if (body && (body->member || body->type > Type::state)) throw Unsupported{"a template makes a list of times"};
  const Term result = body.value_or(item_named(name, list));
  const bool may_be_null = result.type == Type::any || result.type == Type::none;
  std::string code = fmt::format("each {} in {}", name, list.within(Term::Grip::sum));
  if (test) code += " with " + test->within(Term::Grip::otherwise);
  if (body || may_be_null)
    code += ": " + (may_be_null ? '[' + result.code + ']' : result.within(Term::Grip::otherwise));
  Term all{code, Type::list, Term::Grip::statement};
  if (may_be_null) all = call("ha_unwrap", {all}, Type::list);
  all.item = result.may_be_undefined ? Type::any : result.type;
  return all;
}

}  // namespace lamplighter::importer
