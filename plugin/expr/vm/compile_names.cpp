#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "expr/builtins/builtins.hpp"
#include "expr/text/habits.hpp"
#include "expr/text/unicode.hpp"
#include "expr/vm/generator.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {
namespace {

using Kind = Node::Kind;
using Space = Scopes::Space;

std::optional<Value> preset(std::string_view name) {
  if (name == "MAXINT") return 9007199254740991.0;
  if (name == "MININT") return -9007199254740991.0;
  if (name == "MAXFLOAT") return std::numeric_limits<double>::max();
  if (name == "MINFLOAT") return std::numeric_limits<double>::denorm_min();
  return std::nullopt;
}

/// Whether a call is written so that it can only mean "now".
bool surely_reads_clock(const Node& call) {
  if (call.name != "time" && call.name != "dateparts" && call.name != "strftime") return false;
  const std::size_t time_at = call.name == "strftime" ? 1 : 0;
  if (call.children.size() <= time_at) return true;
  const Node& time = call.child(time_at);
  return time.kind == Kind::literal && (time.value.is_null() || (time.is_text() && time.value.as_text() == "now"));
}

}  // namespace

void Generator::declare_globals() {
  if (environment_ != nullptr) return;
  for (const Node& node : syntax_.nodes) {
    if (node.kind == Kind::assign_global) scopes_.declare_global(node.name);
    const std::optional<Value> value = node.kind == Kind::assign ? preset(node.name) : std::nullopt;
    if (!value || scopes_.find(Space::variable, node.name).certain) continue;
    push(*value, node.offset);
    emit(Op::store, scopes_.define(Space::variable, node.name, true), 0, node.offset);
    emit({.op = Op::pop, .c = 1}, -1, node.offset);
  }
}

std::optional<Generator::Outside> Generator::outside(const Node& node) const {
  if (environment_ == nullptr) return std::nullopt;
  if (node.kind == Kind::name) {
    if (!scopes_.find(Space::variable, node.name).places.empty()) return std::nullopt;
    return Outside{node.name, environment_->find(node.name), node.offset};
  }
  if (node.kind != Kind::member || !node.child(1).is_text()) return std::nullopt;
  std::optional<Outside> found = outside(node.child(0));
  const std::string_view part = node.child(1).value.as_text();
  if (!found || part.empty()) return std::nullopt;
  if (found->binding.kind != Binding::Kind::prefix && !(found->binding.is_bank && is_digit(part[0]))) {
    return std::nullopt;
  }
  found->name += '.';
  found->name += part;
  found->binding = environment_->find(found->name);
  return found;
}

void Generator::load_name(const Node& node) {
  const Scopes::Chain found = scopes_.find(Space::variable, node.name);
  Jumps ends;
  for (const Scopes::Place& place : found.places) {
    if (found.certain && &place == &found.places.back()) {
      emit(Op::load, place, 1, node.offset);
    } else {
      ends.push_back(emit(Op::try_load, place, 0, node.offset));
    }
  }
  if (!found.certain) {
    const Outside rest{node.name, environment_ != nullptr ? environment_->find(node.name) : Binding{}, node.offset};
    const bool bound = rest.binding.kind != Binding::Kind::none;
    if (std::optional<Value> value = preset(node.name); value && !bound) {
      push(std::move(*value), node.offset);
    } else if (environment_ == nullptr || (!bound && !found.places.empty())) {
      push({}, node.offset);
    } else {
      load_outside(rest);
    }
  }
  land(ends);
}

void Generator::load_outside(const Outside& found) {
  const Binding& binding = found.binding;
  switch (binding.kind) {
    case Binding::Kind::slot:
      out_.uses.push_back({Use::Kind::read, binding.index, found.offset});
      emit({.op = Op::load_host, .c = binding.index}, 1, found.offset);
      return;
    case Binding::Kind::computed:
      out_.uses.push_back({Use::Kind::call, binding.index, found.offset});
      emit({.op = Op::call_shared, .c = binding.index}, 1, found.offset);
      return;
    case Binding::Kind::constant:
      if (binding.constant.is_entity()) {
        out_.uses.push_back({Use::Kind::entity, binding.constant.as_entity(), found.offset});
      }
      break;
    case Binding::Kind::prefix:
      report(in_quotes(found.name) + " is a pack, not a value", found.offset,
             fmt::format("name something in it, as in {}.NAME", found.name));
      break;
    case Binding::Kind::none: report_unknown(found); break;
  }
  push(binding.constant, found.offset);
}

void Generator::report_unknown(const Outside& missing, std::string otherwise) {
  Suggestion suggestion{missing.name};
  scopes_.suggest(Space::variable, suggestion);
  environment_->suggest_names(suggestion);
  std::string hint = hint_for_habit(missing.name);
  if (hint.empty()) hint = suggestion.hint(environment_->hint_for(missing.name));
  if (hint.empty()) hint = std::move(otherwise);
  report("unknown name " + in_quotes(missing.name), missing.offset, hint);
}

void Generator::member(const Node& node) {
  if (const std::optional<Outside> whole = outside(node)) {
    load_outside(*whole);
    return;
  }
  const Node& index = node.child(1);
  if (const std::optional<Outside> base = outside(node.child(0)); base && index.is_text()) {
    const std::span<const std::string_view> members = base->binding.members;
    if (!members.empty() && std::ranges::find(members, index.value.as_text()) == members.end()) {
      Suggestion suggestion{index.value.as_text()};
      for (const std::string_view name : members) suggestion.consider(name);
      report(in_quotes(base->name) + " has no " + in_quotes(index.value.as_text()), index.offset,
             suggestion.hint(hint_for_habit(base->name + '.' + to_text(index.value))));
    }
  }
  expression(node.child(0));
  if (node.kind == Kind::member) {
    binary_with(Op::index, index, node.offset);
    if (is_reported(node.child(0))) emit({Op::null_to_missing}, 0, node.offset);
    return;
  }
  const std::uint32_t skip = emit({Op::if_null}, 0, node.offset);
  const std::size_t begun = scopes_.begin_conditional();
  binary_with(Op::index, index, node.offset);
  scopes_.end_conditional(begun);
  land({skip});
  if (is_reported(node.child(0))) emit({Op::null_to_missing}, 0, node.offset);
}

/// Whether a value is an object that a device has sent, or a part of one. An entity itself is asked through the host.
bool Generator::is_reported(const Node& node) const {
  if (environment_ == nullptr) return false;
  if (node.kind == Kind::call) return node.name == "getEntity";
  if (!node.is_member() || outside(node)) return false;
  const std::string_view name = node.child(1).is_text() ? node.child(1).value.as_text() : "";
  const std::optional<Outside> base = outside(node.child(0));
  if (base && (base->binding.constant.is_entity() || std::ranges::count(base->binding.reported_members, name) > 0))
    return true;
  return name == "raw" || is_reported(node.child(0));
}

/// The member, if a node is like `lock.state == "locked"` or `trigger.to != "on"`.
const Node* Generator::state_beside_word(const Node& node) const {
  if (node.kind != Kind::binary || node.op < Op::equal || node.op > Op::not_same) return nullptr;
  const Node& word = node.child(node.child(0).is_text() ? 0 : 1);
  const Node& member = node.child(node.child(0).is_text() ? 1 : 0);
  const std::optional<Outside> base =
      word.is_text() && member.is_member() && member.child(1).is_text() ? outside(member.child(0)) : std::nullopt;
  if (!base) return nullptr;
  const std::string_view name = member.child(1).value.as_text();
  const bool is_state = base->binding.constant.is_entity()
                            ? name == "state"
                            : std::ranges::count(base->binding.state_members, name) > 0 &&
                                  environment_->truth_of_word(word.value.as_text());
  return is_state ? &member : nullptr;
}

void Generator::compare_with_word(const Node& node) {
  const Node& member = *state_beside_word(node);
  const Node& word = node.child(&member == node.children[0] ? 1 : 0);
  // The entity itself knows its hub's words.
  if (outside(member.child(0))->binding.constant.is_entity()) {
    expression(member.child(0));
    return binary_with(node.op, word, node.offset);
  }
  expression(member);
  binary_with(Op::equal, word, node.offset);
  const std::uint32_t skip = emit({Op::or_left}, 0, node.offset);
  expression(member);
  binary_with(Op::same, {.value = environment_->truth_of_word(word.value.as_text()).value_or(false)}, node.offset);
  emit({Op::or_right}, -1, node.offset);
  land({skip});
  if (node.op == Op::not_equal || node.op == Op::not_same) emit({Op::logical_not}, 0, node.offset);
}

void Generator::assign(const Node& node) {
  expression(node.child(0));
  const bool global = node.kind == Kind::assign_global;
  if (node.kind == Kind::assign_local || (global && environment_ == nullptr)) {
    emit(Op::store, scopes_.define(Space::variable, node.name, global), 0, node.offset);
    return;
  }
  const Scopes::Chain found = global ? Scopes::Chain{} : scopes_.find(Space::variable, node.name);
  const Outside rest{node.name, environment_ != nullptr ? environment_->find(node.name) : Binding{}, node.offset};
  const bool falls_outside =
      !found.certain && environment_ != nullptr && (found.places.empty() || rest.binding.kind != Binding::Kind::none);
  if (found.places.size() == 1 && !found.certain && environment_ == nullptr) {
    emit(Op::store, scopes_.define(Space::variable, node.name), 0, node.offset);
    return;
  }
  Jumps ends;
  for (const Scopes::Place& place : found.places) {
    if (found.certain && &place == &found.places.back()) {
      emit(Op::store, place, 0, node.offset);
    } else {
      ends.push_back(emit(Op::try_store, place, 0, node.offset));
    }
  }
  if (falls_outside) {
    store_outside(rest);
  } else if (!found.certain) {
    emit(Op::store, found.places.front(), 0, node.offset);
  }
  land(ends);
}

void Generator::store_outside(const Outside& found) {
  const Binding& binding = found.binding;
  if (binding.kind == Binding::Kind::none) {
    report_unknown(found, fmt::format("declare it under variables:, or write `local {} = ...`", found.name));
  } else if (!binding.read_only.empty()) {
    report(fmt::format("{} is {} and cannot be assigned", in_quotes(found.name), binding.read_only), found.offset,
           std::string{binding.assign_hint});
  } else {
    out_.uses.push_back({Use::Kind::write, binding.index, found.offset});
    emit({.op = Op::store_host, .c = binding.index}, 0, found.offset);
  }
}

void Generator::target(const Node& node) {
  const std::uint32_t first = here();
  expression(node);
  const Node* root = &node;
  while (root->is_member()) root = root->children[0];
  if (root->kind == Kind::name && bytecode_.code[first].op == Op::load_host) bytecode_.code[first].a = 1;
}

void Generator::assign_member(const Node& node) {
  const Node member{.kind = Kind::member, .offset = node.offset, .children = {node.children[1], node.children[2]}};
  if (const std::optional<Outside> whole = outside(member)) {
    const bool combines = node.op != Op::constant;
    if (combines) load_outside(*whole);
    expression(node.child(0));
    if (combines) emit({node.op}, -1, node.offset);
    store_outside(*whole);
    return;
  }
  if (const std::optional<Outside> base = outside(node.child(1)); base && !base->binding.read_only.empty()) {
    store_outside(*base);
  }
  expression(node.child(0));
  target(node.child(1));
  expression(node.child(2));
  emit({Op::store_index, static_cast<std::uint8_t>(node.op)}, -2, node.offset);
  out_.program.needs_working_copies = true;
}

void Generator::call(const Node& node) {
  if (node.children.size() > UINT16_MAX) throw Error{"a call has at most 65,535 arguments", node.offset};
  const Scopes::Chain found = scopes_.find(Space::function, node.name);
  const auto count = static_cast<std::uint32_t>(node.children.size());
  // Which function is meant may be known only at run time, so each candidate gets its own copy
  // of the arguments: for `sort` they do not even mean the same.
  Jumps ends;
  const std::size_t begun = scopes_.begin_conditional();
  for (const Scopes::Place& place : found.places) {
    const bool last = found.certain && &place == &found.places.back();
    const std::uint32_t skip = last ? 0 : emit(Op::if_undefined, place, 0, node.offset);
    expressions(node.children);
    emit(Op::call, place, 1 - static_cast<int>(count), node.offset, count);
    if (last) break;
    scopes_.end_conditional(begun);
    ends.push_back(emit({Op::jump}, -1, node.offset));
    land({skip});
  }
  if (!found.certain) call_outside(node);
  if (!ends.empty()) scopes_.end_conditional(begun);
  land(ends);
}

void Generator::call_outside(const Node& node) {
  const auto count = static_cast<std::uint16_t>(node.children.size());
  if (const auto shared = environment_ != nullptr ? environment_->find_function(node.name) : std::nullopt) {
    expressions(node.children);
    out_.uses.push_back({Use::Kind::call, *shared, node.offset});
    emit({.op = Op::call_shared, .b = count, .c = *shared}, 1 - count, node.offset);
    return;
  }
  if (is_sort_with_comparison(node)) {
    sort_by_comparison(node);
    return;
  }
  if (const std::optional<std::uint32_t> index = find_builtin(node.name)) {
    call_builtin(node, *index);
    return;
  }
  const std::string problem = "unknown function " + in_quotes(node.name);
  Suggestion suggestion{node.name};
  const bool is_defined = !scopes_.find(Space::function, node.name).places.empty();
  if (!is_defined) {
    scopes_.suggest(Space::function, suggestion);
    if (environment_ != nullptr) environment_->suggest_functions(suggestion);
    for (const Builtin& builtin : builtins()) suggestion.consider(builtin.name);
  }
  if (environment_ != nullptr && !is_defined) {
    report(problem, node.offset, hint_for_habit(node.name).empty() ? suggestion.hint() : hint_for_habit(node.name));
    expressions(node.children);
    depth_ -= count;
  }
  emit({.op = Op::fail, .c = constant(problem)}, 1, node.offset);
  constant(suggestion.hint());
}

void Generator::call_builtin(const Node& node, std::uint32_t index) {
  const Builtin& builtin = builtins()[index];
  std::span<const Node* const> arguments = node.children;
  if (builtin.query && environment_ != nullptr && !arguments.empty() && node.child(0).is_text()) {
    Value name = node.child(0).value;
    try {
      name = environment_->qualify(*builtin.query, name.as_text());
    } catch (const Error& error) {
      report(error.what(), node.child(0).offset, error.hint);
    }
    push(std::move(name), node.offset);
    arguments = arguments.subspan(1);
  } else if (builtin.trait == Builtin::Trait::changes && !arguments.empty()) {
    target(node.child(0));
    arguments = arguments.subspan(1);
  }
  expressions(arguments);
  const auto count = static_cast<std::uint16_t>(node.children.size());
  emit({.op = Op::call_builtin, .b = count, .c = index}, 1 - count, node.offset);

  const bool seeded = node.name == "shuffle" && count > 1;
  if (builtin.trait == Builtin::Trait::draws && !seeded) out_.uses.push_back({Use::Kind::random, 0, node.offset});
  if (builtin.query) out_.uses.push_back({Use::Kind::query, static_cast<std::uint32_t>(*builtin.query), node.offset});
  if (surely_reads_clock(node)) out_.uses.push_back({Use::Kind::clock, 0, node.offset});
  if (builtin.trait != Builtin::Trait::pure) out_.program.needs_working_copies = true;
}

void Generator::sort_by_comparison(const Node& node) {
  static const std::array<std::string, 2> parameters{"$1", "$2"};
  const Node& given = node.child(1);
  const Node first{.kind = Kind::name, .offset = given.offset, .name = parameters[0]};
  const Node second{.kind = Kind::name, .offset = given.offset, .name = parameters[1]};
  const Node by_name{.kind = Kind::call, .offset = given.offset, .name = given.name, .children = {&first, &second}};
  const bool names_function =
      given.kind == Kind::name && (!scopes_.find(Space::function, given.name).places.empty() ||
                                   (environment_ != nullptr && environment_->find_function(given.name)));
  expression(node.child(0));
  emit({.op = Op::sort, .c = function(parameters, names_function ? by_name : given)}, 0, node.offset);
}

}  // namespace lamplighter::expr
