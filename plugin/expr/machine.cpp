#include "expr/machine.hpp"

#include <algorithm>

#include "expr/builtins/builtins.hpp"
#include "expr/freeze.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {

namespace {

constexpr std::size_t kCallCost = 8;

}  // namespace

Value Machine::run(const Program& program, Host& host, std::span<const Value> arguments, std::int64_t instructions) {
  host_ = &host;
  for (copying_ = program.needs_working_copies;; copying_ = true) {
    budget_.reset(instructions);
    patterns_.begin_evaluation();
    try {
      Value result = attempt(program, arguments);
      clear();
      return result;
    } catch (const NeedsWorkingCopies&) {
      clear();
      if (copying_) throw std::logic_error{"a frozen value reached a program that has working copies"};
    } catch (Error& error) {
      if (error.program == nullptr) error.program = &program;
      assignments_.clear();
      clear();
      throw;
    }
  }
}

Value Machine::attempt(const Program& program, std::span<const Value> arguments) {
  assignments_.clear();
  const Function& main = program.functions().front();
  enter({.program = &program}, main, 0);
  for (std::size_t at = 0; at < std::min<std::size_t>(arguments.size(), main.parameters); ++at) {
    stack_[at] = arguments[at];
    if (copying_) stack_[at] = working_copy(arguments[at]);
  }
  Value result = execute(program.code().data(), main.slots);
  for (const Held& held : held_) {
    Value value = freeze(held.value);
    budget_.owe(weight_of(value) / 16);
    if (held.assigned || !same_data(value, held.stored, true)) {
      assignments_.push_back({held.slot, std::move(value), !held.assigned, held.changed_at});
    }
  }
  if (result.is_container()) result = freeze(std::move(result));
  // The caller will copy, compare or send it.
  if (result.is_container() || result.is_string()) budget_.owe(weight_of(result) / 4);
  return result;
}

void Machine::clear() {
  left_ = budget_.left();
  for (std::size_t at = 0; at < used_; ++at) stack_[at].reset();
  used_ = 0;
  sorts_ = 0;
  frames_.clear();
  held_.clear();
}

Value Machine::usable(Value from_host) const { return copying_ ? working_copy(from_host) : std::move(from_host); }

Machine::Held* Machine::find_held(std::uint32_t slot) {
  const auto held = std::ranges::find(held_, slot, &Held::slot);
  return held == held_.end() ? nullptr : &*held;
}

Value Machine::load_host(Site site) {
  const std::uint32_t slot = site.instruction->c;
  Held* held = find_held(slot);
  if (held == nullptr) {
    Value stored = host_->read(slot);
    if (!copying_ || !stored.is_container()) return stored;
    held = &held_.emplace_back(Held{slot, stored, working_copy(stored)});
  }
  if (site.instruction->a == 1) held->changed_at = site;
  return held->value;
}

void Machine::store_host(Site site, const Value& value) {
  Held* held = find_held(site.instruction->c);
  if (held == nullptr) held = &held_.emplace_back(Held{.slot = site.instruction->c});
  held->value = value;
  held->assigned = true;
  held->changed_at = site;
}

void Machine::begin_walk(Value* loop, bool keyed) {
  Value source = std::move(loop[1]);
  Items items;
  loop[2].reset();
  loop[3] = 0;
  if (source.is_array() && !copying_) {
    loop[1] = std::move(source);
    return;
  }
  if (source.is_array()) {
    items = source.items();
  } else if (source.is_object()) {
    Items keys;
    for (const Member& member : source.members()) {
      items.push_back(member.value);
      if (keyed) keys.push_back(member.key);
    }
    if (keyed) loop[2] = Value::array(std::move(keys));
  } else if (source.is_unknown()) {
    loop[0] = source;
  } else if (!source.is_null()) {
    items.push_back(std::move(source));
  }
  budget_.spend(items.size() * 2);
  loop[1] = Value::array(std::move(items));
}

void Machine::begin_range(Value* loop) {
  const Value from = settle(loop[1], *host_);
  const Value to = settle(loop[2], *host_);
  if (from.is_unknown() || to.is_unknown()) {
    loop[1] = Value::unknown();
    begin_walk(loop, false);
    return;
  }
  const auto [first, last] = range_ends(from, to);
  loop[1] = last < first ? -1 : 1;
  loop[2] = std::abs(last - first) + 1;
  loop[3] = first;
}

Value Machine::make_object(std::span<Value> pairs) {
  Value object = Value::object();
  object.as_object().edit().reserve(pairs.size() / 2);
  for (std::size_t at = 0; at < pairs.size(); at += 2) {
    Value key = std::move(pairs[at]);
    key = text_of(key, *host_, budget_);
    object.as_object().set(std::move(key), std::move(pairs[at + 1]));
  }
  return object;
}

void Machine::store_index(Value* operands, Op combine) {
  if (combine != Op::constant) {
    operands[0] =
        apply_binary(combine, read_member(operands[1], operands[2], *host_, budget_), operands[0], *host_, budget_);
  }
  write_member(operands[1], operands[2], operands[0], *host_, budget_);
  operands[1].reset();
  operands[2].reset();
}

Value Machine::call_builtin(std::uint32_t index, std::span<const Value> arguments) {
  const Builtin& builtin = builtins()[index];
  Call call{builtin, arguments, *host_, budget_, patterns_};
  try {
    Value result = builtin.run(call);
    if (call.met_unknown()) return Value::unknown();
    budget_.spend(kCallCost + (result.is_string() ? result.as_text().size() / 4 : 0));
    return builtin.query ? usable(std::move(result)) : std::move(result);
  } catch (const Error&) {
    if (!call.met_unknown()) throw;
    budget_.spend(kErrorCost);
    return Value::unknown();
  }
}

Value Machine::sort(const Value& list, std::uint32_t function, std::size_t top) {
  if (list.is_unknown()) return list;
  if (!list.is_array()) throw Error{"sort() needs an array, not " + std::string{type_name(list)}};
  if (++sorts_ > limits::kNestedSorts) throw Error{"sort comparisons are nested more than 16 deep"};
  const Frame frame{.program = frames_.back().program, .base = top, .enclosing = frames_.size() - 1};
  const Function& comparison = frame.program->functions()[function];
  bool met_unknown = false;
  // `list` lives on the stack, which a comparison may move.
  Items items = list.items();
  merge_sort(items, [&](const Value& left, const Value& right) {
    enter(frame, comparison, 0);
    stack_[top] = left;
    stack_[top + 1] = right;
    const Value order = settle(execute(&frame.program->code()[comparison.entry], top + comparison.slots), *host_);
    met_unknown |= order.is_unknown();
    return (order.is_number() ? order.as_number() : number_of(order, budget_)) > 0;
  });
  --sorts_;
  return met_unknown ? Value::unknown() : Value::array(std::move(items));
}

}  // namespace lamplighter::expr
