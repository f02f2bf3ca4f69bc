// The machine's instruction loop. Anything rare or long is a call out of it, to machine.cpp or
// operators.cpp.

#include <functional>

#include "expr/machine.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {
namespace {

/// Moves a loop on by one. `loop` is its four values; see Op::walk.
[[gnu::always_inline]] inline bool advance(Value* loop, Value* variables, bool keyed) {
  const double position = loop[3].as_number();
  if (loop[1].is_number()) {
    if (loop[2].as_number() == 0) return false;
    variables[0] = position;
    loop[2].overwrite(loop[2].as_number() - 1);
    loop[3].overwrite(position + loop[1].as_number());
    return true;
  }
  const auto at = static_cast<std::size_t>(static_cast<std::int64_t>(position));
  if (at >= loop[1].as_array().size()) return false;
  variables[0] = loop[1].as_array().at(at);
  if (keyed) variables[1] = loop[2].is_null() ? loop[3] : loop[2].as_array().at(at);
  loop[3].overwrite(position + 1);
  return true;
}

/// Looking a key up costs nothing beyond its instruction, unless it is long.
[[gnu::always_inline]] inline bool is_short_key(const Value& key) {
  return key.is_string() && key.as_text().size() < 64;
}

/// Replaces `left` with the result of `and` or `or`, given that `left` did not decide it.
inline void join_logic(Value& left, Value& right, Truth deciding, Host& host) {
  if (!left.is_unknown() || truth_of(right, host) == deciding) {
    left = std::move(right);
  } else {
    right.reset();
  }
}

}  // namespace

void Machine::enter(const Frame& frame, const Function& function, std::size_t count) {
  if (frames_.size() > limits::kCallDepth) {
    throw Error{"calls are nested more than 2,000 deep", 0, "is there a recursion that never ends?"};
  }
  budget_.spend(function.length);
  if (const std::size_t end = frame.base + function.slots + function.stack; end > used_) {
    if (end * sizeof(Value) > limits::kMemoryBytes) throw Error{"stopped for using more than 64 MiB of memory"};
    used_ = end;
    if (end >= stack_.size()) stack_.resize(end * 2 + 1);
  }
  frames_.push_back(frame);
  Value* slots = &stack_[frame.base];
  for (std::size_t at = count; at < function.parameters; ++at) slots[at].reset();
  for (std::size_t at = function.parameters; at < function.slots; ++at) slots[at] = Value::unset();
}

std::size_t Machine::frame_of(const Instruction& instruction) const {
  std::size_t frame = frames_.size() - 1;
  for (int hop = 0; hop < instruction.a; ++hop) frame = frames_[frame].enclosing;
  return frame;
}

// One flat switch is the clearest form of an instruction loop, whatever its score.
// NOLINTNEXTLINE(readability-function-cognitive-complexity)
Value Machine::execute(const Instruction* start, std::size_t top_index) {
  const std::size_t outermost = frames_.size();
  Host& host = *host_;
  const Program* program = frames_.back().program;
  const Instruction* code = program->bytecode->code.data();
  const Instruction* next = start;
  Value* slots = &stack_[frames_.back().base];
  Value* top = &stack_[top_index];  // One past the last value.

  const auto go_to = [&](std::uint32_t target) __attribute__((always_inline)) { next = code + target; };
  const auto resume_top_frame = [&](std::size_t depth) __attribute__((always_inline)) {
    program = frames_.back().program;
    code = program->bytecode->code.data();
    slots = &stack_[frames_.back().base];
    top = &stack_[depth];
  };
  const auto call = [&](const Program& callee, const Function& function, std::size_t count, std::size_t enclosing)
                        __attribute__((always_inline)) {
                          const auto base = static_cast<std::size_t>(top - stack_.data()) - count;
                          enter({&callee, next, base, enclosing}, function, count);
                          resume_top_frame(base + function.slots);
                          go_to(function.entry);
                        };
  const auto right_side = [&](const Instruction& now) __attribute__((always_inline)) -> const Value& {
    if (static_cast<Right>(now.a) == Right::stack) return *--top;
    return static_cast<Right>(now.a) == Right::local ? slots[now.c] : program->constants[now.c];
  };
  const auto general = [&](Op op, const Value& right) __attribute__((always_inline)) {
    top[-1] = apply_binary(op, top[-1], right, host, budget_);
    if (&right == top) top->reset();
  };
  const auto binary = [&](const Instruction& now, auto on_numbers) __attribute__((always_inline)) {
    const Value& right = right_side(now);
    if (top[-1].is_number() && right.is_number()) [[likely]] {
      top[-1].overwrite(on_numbers(top[-1].as_number(), right.as_number()));
    } else {
      general(now.op, right);
    }
  };
  // Here and below, an instruction that mostly has a certain other after it does that one's work too.
  const auto compare = [&](const Instruction& now, auto on_numbers) __attribute__((always_inline)) {
    const Value& right = right_side(now);
    if (!top[-1].is_number() || !right.is_number()) [[unlikely]]
      return general(now.op, right);
    const bool holds = on_numbers(top[-1].as_number(), right.as_number());
    if (next->op != Op::branch) return top[-1].overwrite(holds);
    --top;
    next = holds ? next + 1 : code + next->c;
  };

  try {
    while (true) {
      const Instruction now = *next++;
      switch (now.op) {
        case Op::constant: *top++ = program->constants[now.c]; break;
        case Op::null: top++->reset(); break;
        case Op::pop:
          for (std::uint32_t count = now.c; count > 0; --count) (--top)->reset();
          break;
        case Op::clear:
          for (std::uint32_t at = 0; at < now.c; ++at) slots[now.b + at] = Value::unset();
          break;
        case Op::load_local: {
          const Value* value = &slots[now.b];
          for (; next->op == Op::index && value->is_object() && static_cast<Right>(next->a) == Right::constant &&
                 is_short_key(program->constants[next->c]);
               ++next)
            value = &(*value)[program->constants[next->c].as_text()];
          *top++ = *value;
          break;
        }
        case Op::store_local:
          if (next->op == Op::pop && next->c == 1) {
            slots[now.b] = std::move(*--top);
            ++next;
          } else {
            slots[now.b] = top[-1];
          }
          break;
        case Op::load: *top++ = variable(now); break;
        case Op::store: variable(now) = top[-1]; break;
        case Op::try_load:
          if (const Value& value = variable(now); !value.is_unset()) {
            *top++ = value;
            go_to(now.c);
          }
          break;
        case Op::try_store:
          if (Value& value = variable(now); !value.is_unset()) {
            value = top[-1];
            go_to(now.c);
          }
          break;
        case Op::load_host: *top++ = load_host({program, next - 1}); break;
        case Op::store_host: store_host({program, next - 1}, top[-1]); break;

        case Op::add: binary(now, std::plus{}); break;
        case Op::subtract: binary(now, std::minus{}); break;
        case Op::multiply: binary(now, std::multiplies{}); break;
        case Op::divide: binary(now, std::divides{}); break;
        case Op::remainder: binary(now, [this](double a, double b) { return remainder_of(a, b, budget_); }); break;
        case Op::less: compare(now, std::less{}); break;
        case Op::less_equal: compare(now, std::less_equal{}); break;
        case Op::greater: compare(now, std::greater{}); break;
        case Op::greater_equal: compare(now, std::greater_equal{}); break;
        case Op::equal:
        case Op::same: compare(now, std::equal_to{}); break;
        case Op::not_equal:
        case Op::not_same: compare(now, std::not_equal_to{}); break;
        case Op::power:
        case Op::shift_left:
        case Op::shift_right:
        case Op::shift_unsigned:
        case Op::bit_and:
        case Op::bit_xor:
        case Op::bit_or:
        case Op::range:
        case Op::contains: general(now.op, right_side(now)); break;
        case Op::index: {
          const Value& index = right_side(now);
          if (top[-1].is_object() && is_short_key(index)) {
            top[-1] = top[-1][index.as_text()];
          } else if (top[-1].is_entity()) {
            top[-1] = usable(read_member(top[-1], index, host, budget_));
          } else {
            top[-1] = read_member(top[-1], index, host, budget_);
          }
          break;
        }
        case Op::negate:
        case Op::to_number:
        case Op::logical_not:
        case Op::bit_not: top[-1] = apply_unary(now.op, top[-1], host, budget_); break;

        case Op::null_to_missing:
          if (top[-1].is_null()) top[-1] = Value::missing();
          break;
        case Op::make_array:
          top -= now.c;
          *top = Value::array(Items{std::move_iterator{top}, std::move_iterator{top + now.c}});
          ++top;
          break;
        case Op::make_object:
          top -= std::size_t{2} * now.c;
          *top = make_object({top, std::size_t{2} * now.c});
          ++top;
          break;
        case Op::store_index:
          top -= 2;
          store_index(top - 1, static_cast<Op>(now.a));
          break;

        case Op::jump: go_to(now.c); break;
        case Op::loop:
          budget_.spend(static_cast<std::size_t>(next - code) - now.c);
          go_to(now.c);
          if (next->op == Op::next) go_to(advance(top - 4, slots + next->b, next->a != 0) ? now.c + 1 : next->c);
          break;
        case Op::branch:
          if (const Truth truth = truth_of(*--top, host); truth == Truth::no) {
            go_to(now.c);
          } else if (truth == Truth::unknown) {
            *top++ = Value::unknown();
            go_to(now.c - 1);
          }
          break;
        case Op::unless:
          if (truth_of(*--top, host) != Truth::yes) go_to(now.c);
          break;
        case Op::and_left:
        case Op::or_left:
          if (const Truth truth = truth_of(top[-1], host); truth == truth_from(now.op == Op::or_left)) {
            go_to(now.c);
          } else if (truth == Truth::unknown) {
            top[-1] = Value::unknown();
          }
          break;
        case Op::and_right:
        case Op::or_right:
          --top;
          join_logic(top[-1], *top, truth_from(now.op == Op::or_right), host);
          break;
        case Op::if_present:
          if (top[-1].is_entity() ? settle(top[-1], host).is_absent() : top[-1].is_absent()) {
            --top;
          } else {
            go_to(now.c);
          }
          break;
        case Op::if_numeric:
          if (const double number = float_of(settle(*--top, host), budget_); std::isfinite(number)) {
            *top++ = number;
            go_to(now.c);
          }
          break;
        case Op::if_null:
          if (top[-1].is_null()) go_to(now.c);
          break;

        case Op::walk:
          top += 2;
          begin_walk(top - 4, now.a != 0);
          break;
        case Op::walk_range: begin_range(++top - 4); break;
        case Op::next:
          if (!advance(top - 4, slots + now.b, now.a != 0)) go_to(now.c);
          break;
        case Op::collect:
          if (!(--top)->is_null()) top[-4].as_array().edit().push_back(std::move(*top));
          break;
        case Op::found:
          --top;
          top[-4] = std::move(*top);
          break;

        case Op::if_undefined:
          if (variable(now).is_unset()) go_to(now.c);
          break;
        case Op::call: {
          const std::size_t enclosing = frame_of(now);
          const double index = stack_[frames_[enclosing].base + now.b].as_number();
          call(*program, program->functions()[static_cast<std::uint32_t>(index)], now.c, enclosing);
          break;
        }
        case Op::call_shared: {
          const Program& callee = host.function(now.c);
          if (callee.needs_working_copies && !copying_) throw NeedsWorkingCopies{};
          call(callee, callee.functions().front(), now.b, 0);
          break;
        }
        case Op::call_builtin: {
          Value result = call_builtin(now.c, {top - now.b, now.b});
          for (std::uint32_t count = now.b; count > 0; --count) (--top)->reset();
          *top++ = std::move(result);
          break;
        }
        case Op::sort: {
          const auto depth = static_cast<std::size_t>(top - stack_.data());
          Value sorted = sort(top[-1], now.c, depth);
          resume_top_frame(depth);
          top[-1] = std::move(sorted);
          break;
        }
        case Op::fail: throw Error{to_text(program->constants[now.c]), 0, to_text(program->constants[now.c + 1])};
        case Op::finish: {
          Value result = std::move(top[-1]);
          while (top != slots) (--top)->reset();
          const Frame done = frames_.back();
          frames_.pop_back();
          if (frames_.size() < outermost) return result;
          *slots = std::move(result);
          resume_top_frame(done.base + 1);
          next = done.resume;
          break;
        }
      }
    }
  } catch (Error& error) {
    if (error.program == nullptr) {
      error.program = program;
      error.offset = program->offsets()[static_cast<std::size_t>(next - 1 - code)];
    }
    throw;
  }
}

}  // namespace lamplighter::expr
