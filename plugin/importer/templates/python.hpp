#pragma once

#include <set>
#include <string>

#include "importer/templates/term.hpp"

/// What Python's conversions and operators do, on terms. They throw Unsupported.
namespace lamplighter::importer {

/// The ways in which a translation may not do just what the hub does, each as a sentence.
using Differences = std::set<std::string>;

inline constexpr const char* kWholeDecimal =
    "It writes a number into text. If that is whole, the rule may write 21 where Home Assistant writes 21.0, or the "
    "reverse.";
inline constexpr const char* kDrawsAtRandom = "It draws at random, so the two will draw differently.";

/// The same term, if its value may be stored or passed on as it is.
Term as_data(const Term& term);
Term as_truth(const Term& term);
/// These three fail at run time for a value of another type.
Term as_number(const Term& term);
Term as_string(const Term& term);
Term as_moment(const Term& term);
/// What a loop goes through.
Term as_items(const Term& term);
/// As a template prints it.
Term as_text(const Term& term, Differences& differences);

Term is_defined(const Term& term);
Term is_none(const Term& term);
Term equality(const Term& left, const Term& right, bool is_negated);
Term membership(const Term& part, const Term& whole);
/// Any binary operator of Jinja's but `and` and `or`.
Term operation(std::string_view name, const Term& left, const Term& right, Differences& differences);
/// `base[key]`, where `base` is data.
Term item_of(const Term& base, const Term& key);

}  // namespace lamplighter::importer
