#pragma once

#include <optional>

#include "config/analysis/findings.hpp"
#include "config/analysis/type.hpp"
#include "expr/vm/program.hpp"

namespace lamplighter::config {

/// Where a value meets a constant.
enum class Meeting : std::uint8_t {
  expression,
  event,  ///< In a `from` or `to`, where `on` and `off` stand for true and false.
};

/// Why a value of the type can never equal the constant.
std::optional<Objection> check_equality(const Type& type, const Value& constant, Meeting meeting = Meeting::expression);
/// Why `value op constant` has the same verdict whatever the value is, or is not what it seems.
std::optional<Objection> check_order(const Type& type, expr::Op op, const Value& constant);
/// For a number that stands for a length of time.
std::optional<Objection> check_milliseconds(double count);
/// Why a value of the type is no use as a test.
std::optional<Objection> check_truth(const Type& type);

/// What one subject must be for all of some tests to hold.
struct Demands {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  bool excludes_low = false;
  bool excludes_high = false;
  std::optional<std::string> word;

  /// Returns whether they can still be met.
  bool add(expr::Op op, const Value& constant);
};
/// By the name of the subject.
using Conjunction = std::map<std::string, Demands>;

}  // namespace lamplighter::config
