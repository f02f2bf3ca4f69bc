#include "expr/compiler.hpp"

#include <algorithm>

#include "expr/freeze.hpp"
#include "expr/vm/generator.hpp"

namespace lamplighter::expr {
namespace {

using Kind = Node::Kind;
using Space = Scopes::Space;

constexpr std::uint32_t kMostInstructions = 4'000'000;

int count_of(const Node& node) { return static_cast<int>(node.children.size()); }

}  // namespace

Generator::Generator(const Syntax& syntax, const Environment* environment, Compiled& out)
    : syntax_{syntax}, environment_{environment}, out_{out}, scopes_{environment == nullptr} {}

void Generator::run(std::span<const std::string> parameters) {
  bytecode_.functions.emplace_back();
  // In a house, where `global` means a variable of the house, a `do` round the whole needs no scope of its own.
  const bool is_wrapped = environment_ != nullptr && syntax_.root->kind == Kind::block;
  const Node& body = is_wrapped ? syntax_.root->child(0) : *syntax_.root;
  scopes_.open_function(parameters, body);
  declare_globals();
  function_body(0, body, static_cast<std::uint32_t>(parameters.size()));
  out_.program.constants.shrink_to_fit();
  if (out_.errors.empty()) out_.program.bytecode = std::make_shared<const Bytecode>(std::move(bytecode_));
}

std::uint32_t Generator::emit(Instruction instruction, int stack_change, std::uint32_t offset) {
  if (here() == kMostInstructions) throw Error{"the expression is too large", offset};
  depth_ += stack_change;
  deepest_ = std::max(deepest_, depth_);
  bytecode_.code.push_back(instruction);
  bytecode_.offsets.push_back(offset);
  return here() - 1;
}

std::uint32_t Generator::emit(Op op, Scopes::Place place, int stack_change, std::uint32_t offset, std::uint32_t c) {
  if (place.frames_out == 0 && op == Op::load) op = Op::load_local;
  if (place.frames_out == 0 && op == Op::store) op = Op::store_local;
  return emit({op, place.frames_out, place.slot, c}, stack_change, offset);
}

std::uint32_t Generator::constant(Value value) {
  out_.program.constants.push_back(std::move(value));
  return static_cast<std::uint32_t>(out_.program.constants.size() - 1);
}

void Generator::push(Value value, std::uint32_t offset) {
  if (value.is_null()) {
    emit({Op::null}, 1, offset);
  } else {
    emit({.op = Op::constant, .c = constant(std::move(value))}, 1, offset);
  }
}

void Generator::land(const Jumps& jumps) {
  for (const std::uint32_t jump : jumps) bytecode_.code[jump].c = here();
}

void Generator::report(const std::string& problem, std::uint32_t offset, std::string hint) {
  // `x += 1` compiles its name twice.
  if (!out_.errors.empty() && out_.errors.back().offset == offset) return;
  out_.errors.emplace_back(problem, offset, std::move(hint));
}

void Generator::expression(const Node& node, bool used) {
  const auto count = static_cast<std::uint32_t>(node.children.size());
  switch (node.kind) {
    case Kind::literal: push(node.value, node.offset); break;
    case Kind::name: load_name(node); break;
    case Kind::array:
      expressions(node.children);
      emit({.op = Op::make_array, .c = count}, 1 - count_of(node), node.offset);
      break;
    case Kind::object:
      expressions(node.children);
      emit({.op = Op::make_object, .c = count / 2}, 1 - count_of(node), node.offset);
      break;
    case Kind::unary:
      expression(node.child(0));
      emit({node.op}, 0, node.offset);
      break;
    case Kind::binary:
    case Kind::lazy: chain(node); break;
    case Kind::member:
    case Kind::maybe_member: member(node); break;
    case Kind::call: call(node); break;
    case Kind::assign:
    case Kind::assign_local:
    case Kind::assign_global: assign(node); break;
    case Kind::assign_member: assign_member(node); break;
    case Kind::choice: choice(node, used); break;
    case Kind::list:
      for (const Node* step : std::span{node.children}.first(count - 1)) {
        expression(*step, false);
        emit({.op = Op::pop, .c = 1}, -1, step->offset);
      }
      expression(*node.children.back(), used);
      break;
    case Kind::block:
      open_scope(node, node.children);
      expression(node.child(0), used);
      scopes_.close();
      break;
    case Kind::each:
    case Kind::first: walk(node, used); break;
    case Kind::loop: repeat(node); break;
    case Kind::define: {
      const Scopes::Place place = scopes_.define(Space::function, node.name);
      push(function(node.names, node.child(0)), node.offset);
      emit(Op::store, place, 0, node.offset);
      emit({.op = Op::pop, .c = 1}, -1, node.offset);
      push({}, node.offset);
      break;
    }
    case Kind::leave_loop:
    case Kind::next_pass: leave_pass(node); break;
    case Kind::leave_function:
      expression(node.child(0));
      emit({Op::finish}, 0, node.offset);
      break;
  }
}

void Generator::conditional(const Node& node, bool used) {
  const std::size_t begun = scopes_.begin_conditional();
  expression(node, used);
  scopes_.end_conditional(begun);
}

void Generator::expressions(std::span<const Node* const> nodes) {
  for (const Node* node : nodes) expression(*node);
}

/// `a + b + c + ...` leans left without limit, so it is walked with a loop.
void Generator::chain(const Node& node) {
  std::vector<const Node*> spine;
  const Node* leftmost = &node;
  for (; (leftmost->kind == Kind::binary || leftmost->kind == Kind::lazy) && state_beside_word(*leftmost) == nullptr;
       leftmost = leftmost->children[0]) {
    spine.push_back(leftmost);
  }
  state_beside_word(*leftmost) != nullptr ? compare_with_word(*leftmost) : expression(*leftmost);
  while (!spine.empty()) {
    const Node& link = *spine.back();
    spine.pop_back();
    if (link.kind == Kind::lazy) {
      lazy_with(link);
      continue;
    }

    binary_with(link.op, link.child(1), link.offset);
  }
}

void Generator::binary_with(Op op, const Node& right, std::uint32_t offset) {
  if (right.kind == Kind::literal) {
    emit({.op = op, .a = static_cast<std::uint8_t>(Right::constant), .c = constant(right.value)}, 0, offset);
    return;
  }
  if (right.kind == Kind::name) {
    const Scopes::Chain found = scopes_.find(Space::variable, right.name);
    if (found.certain && found.places.size() == 1 && found.places[0].frames_out == 0) {
      emit({.op = op, .a = static_cast<std::uint8_t>(Right::local), .c = found.places[0].slot}, 0, offset);
      return;
    }
  }
  expression(right);
  emit({op}, -1, offset);
}

void Generator::lazy_with(const Node& node) {
  const bool logical = node.op == Op::and_left || node.op == Op::or_left;
  const std::uint32_t skip = emit({node.op}, logical ? 0 : -1, node.offset);
  conditional(node.child(1));
  if (logical) emit({node.op == Op::and_left ? Op::and_right : Op::or_right}, -1, node.offset);
  land({skip});
}

void Generator::choice(const Node& node, bool used) {
  Jumps ends;
  std::size_t begun = 0;
  for (std::size_t at = 0; at + 1 < node.children.size(); at += 2) {
    expression(node.child(at));
    if (at == 0) begun = scopes_.begin_conditional();
    const std::uint32_t skip = emit({Op::branch}, -1, node.offset);
    conditional(node.child(at + 1), used);
    ends.push_back(emit({Op::jump}, -1, node.offset));
    land({skip});
  }
  expression(*node.children.back(), used);
  scopes_.end_conditional(begun);
  land(ends);
}

void Generator::open_scope(const Node& node, std::span<const Node* const> parts) {
  const Scopes::Slots fresh = scopes_.open(node.names, parts);
  if (fresh.count == 0) return;
  emit({.op = Op::clear, .b = static_cast<std::uint16_t>(fresh.first), .c = fresh.count}, 0, node.offset);
}

void Generator::walk(const Node& node, bool used) {
  const bool collects = node.kind == Kind::each && used;
  const auto keyed = static_cast<std::uint8_t>(node.names.size() - 1);
  emit({collects ? Op::make_array : Op::null}, 1, node.offset);
  const Node& source = node.child(0);
  if (source.kind == Kind::binary && source.op == Op::range && keyed == 0) {
    expressions(source.children);
    emit({Op::walk_range}, 1, source.offset);
  } else {
    expression(source);
    emit({Op::walk, keyed}, 2, source.offset);
  }

  const std::size_t begun = scopes_.begin_conditional();
  open_scope(node, std::span{node.children}.subspan(1));
  const auto slot = static_cast<std::uint16_t>(scopes_.define(Space::variable, node.names.back()).slot - keyed);
  loops_.push_back({.depth = depth_, .start = here()});
  const std::uint32_t next = emit({Op::next, keyed, slot}, 0, node.offset);
  loops_.back().exits.push_back(next);
  if (node.kind == Kind::each) {
    expression(node.child(1), collects);
    emit({.op = collects ? Op::collect : Op::pop, .c = 1}, -1, node.offset);
  } else {
    expression(node.child(1));
    const std::uint32_t skip = emit({Op::unless}, -1, node.offset);
    expression(node.child(2));
    emit({Op::found}, -1, node.offset);
    loops_.back().exits.push_back(emit({Op::jump}, 0, node.offset));
    land({skip});
  }
  end_loop(node.offset);
  scopes_.end_conditional(begun);
  emit({.op = Op::pop, .c = 3}, -3, node.offset);
}

void Generator::repeat(const Node& node) {
  const std::size_t begun = scopes_.begin_conditional();
  open_scope(node, node.children);
  loops_.push_back({.depth = depth_, .start = here()});
  expression(node.child(0));
  loops_.back().exits.push_back(emit({Op::unless}, -1, node.offset));
  expression(node.child(1), false);
  emit({.op = Op::pop, .c = 1}, -1, node.offset);
  end_loop(node.offset);
  scopes_.end_conditional(begun);
  push({}, node.offset);
}

void Generator::end_loop(std::uint32_t offset) {
  emit({.op = Op::loop, .c = loops_.back().start}, 0, offset);
  land(loops_.back().exits);
  loops_.pop_back();
  scopes_.close();
}

void Generator::leave_pass(const Node& node) {
  if (loops_.empty()) throw Error{"a sort comparison cannot leave the loop around it", node.offset};
  if (const int extra = depth_ - loops_.back().depth; extra > 0) {
    emit({.op = Op::pop, .c = static_cast<std::uint32_t>(extra)}, 0, node.offset);
  }
  // The code that follows is never reached, but is compiled as if a value had been left.
  if (node.kind == Kind::leave_loop) {
    loops_.back().exits.push_back(emit({Op::jump}, 1, node.offset));
  } else {
    emit({.op = Op::loop, .c = loops_.back().start}, 1, node.offset);
  }
}

std::uint32_t Generator::function(std::span<const std::string> parameters, const Node& body) {
  const std::uint32_t over = emit({Op::jump}, 0, body.offset);
  const auto index = static_cast<std::uint32_t>(bytecode_.functions.size());
  bytecode_.functions.push_back({.entry = here()});
  std::vector<Loop> outer_loops = std::exchange(loops_, {});
  const int outer_depth = std::exchange(depth_, 0);
  const int outer_deepest = std::exchange(deepest_, 0);
  const std::size_t begun = scopes_.begin_conditional();

  scopes_.open_function(parameters, body);
  function_body(index, body, static_cast<std::uint32_t>(parameters.size()));

  scopes_.end_conditional(begun);
  loops_ = std::move(outer_loops);
  depth_ = outer_depth;
  deepest_ = outer_deepest;
  land({over});
  return index;
}

void Generator::function_body(std::uint32_t index, const Node& body, std::uint32_t parameters) {
  expression(body);
  emit({Op::finish}, 0, body.offset);
  Function& function = bytecode_.functions[index];
  function.length = here() - function.entry;
  function.parameters = parameters;
  function.slots = scopes_.close_function();
  function.stack = static_cast<std::uint32_t>(deepest_);
}

Compiled compile(std::string_view source, std::span<const std::string> parameters, const Environment* environment) {
  Compiled out;
  out.program.source = source;
  try {
    for (std::size_t at = 0; at < kSoftKeywords.size(); ++at) {
      const std::string_view word = kSoftKeywords[at];
      if (std::ranges::find(parameters, word) != parameters.end() ||
          (environment != nullptr &&
           (environment->find(word).kind != Binding::Kind::none || environment->find_function(word))))
        out.program.shadowed_words |= static_cast<std::uint8_t>(1U << at);
    }
    Items ids;
    const Syntax syntax = parse(source, out.program.shadowed_words, [&](std::string_view rest) -> std::size_t {
      const bool is_parameter = std::ranges::count(parameters, rest.substr(0, rest.find('>'))) > 0;
      const std::size_t length = environment == nullptr || is_parameter ? 0 : environment->id_length(rest);
      if (length > 0) ids.emplace_back(rest.substr(0, length));
      return length;
    });
    if (!ids.empty()) out.program.ids = freeze(Value::array(std::move(ids)));
    Generator{syntax, environment, out}.run(parameters);
  } catch (const Error& error) {
    out.errors.push_back(error);
  }
  return out;
}

}  // namespace lamplighter::expr
