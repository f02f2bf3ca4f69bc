#pragma once

#include "expr/syntax/tree.hpp"

/// How operators are spelt, and how tightly they bind. The printer uses the last spelling of each.
namespace lamplighter::expr {

enum class Grouping : std::uint8_t { left, right, none };

struct Infix {
  std::string_view spelling;
  int level;
  Op op;
  Grouping grouping = Grouping::left;
  Node::Kind kind = Node::Kind::binary;
};

inline constexpr auto kInfix = std::to_array<Infix>({
    {"??", 1, Op::if_present, Grouping::right, Node::Kind::lazy},
    {"?#", 1, Op::if_numeric, Grouping::right, Node::Kind::lazy},
    {"||", 2, Op::or_left, Grouping::left, Node::Kind::lazy},
    {"or", 2, Op::or_left, Grouping::left, Node::Kind::lazy},
    {"&&", 3, Op::and_left, Grouping::left, Node::Kind::lazy},
    {"and", 3, Op::and_left, Grouping::left, Node::Kind::lazy},
    {"|", 4, Op::bit_or},
    {"^", 5, Op::bit_xor},
    {"&", 6, Op::bit_and},
    {"==", 7, Op::equal, Grouping::none},
    {"<>", 7, Op::not_equal, Grouping::none},
    {"!=", 7, Op::not_equal, Grouping::none},
    {"===", 7, Op::same, Grouping::none},
    {"!==", 7, Op::not_same, Grouping::none},
    {"in", 8, Op::contains, Grouping::none},
    {"<", 9, Op::less, Grouping::none},
    {"<=", 9, Op::less_equal, Grouping::none},
    {">", 9, Op::greater, Grouping::none},
    {">=", 9, Op::greater_equal, Grouping::none},
    {"..", 10, Op::range, Grouping::none},
    {"<<", 11, Op::shift_left},
    {">>", 11, Op::shift_right},
    {">>>", 11, Op::shift_unsigned},
    {"+", 12, Op::add},
    {"-", 12, Op::subtract},
    {"*", 13, Op::multiply},
    {"/", 13, Op::divide},
    {"%", 13, Op::remainder},
    {"**", 14, Op::power, Grouping::right},
});

struct Spelled {
  std::string_view spelling;
  Op op;
};

inline constexpr auto kPrefix = std::to_array<Spelled>(
    {{"!", Op::logical_not}, {"not", Op::logical_not}, {"~", Op::bit_not}, {"-", Op::negate}, {"+", Op::to_number}});

inline constexpr auto kAssignments = std::to_array<Spelled>({{"=", Op::constant},
                                                             {"+=", Op::add},
                                                             {"-=", Op::subtract},
                                                             {"*=", Op::multiply},
                                                             {"/=", Op::divide},
                                                             {"%=", Op::remainder}});

}  // namespace lamplighter::expr
