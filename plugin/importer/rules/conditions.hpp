#pragma once

#include "importer/rules/draft.hpp"

namespace lamplighter::importer {

/// One of our tests, from conditions that must all hold; null if there are none. Throws Unsupported.
Value translate_conditions(const Value& given, Draft& draft, Draft::Questions questions);

/// The same test, but false where it would be unknown. At the hub, a condition that fails lets `else` run.
Value false_if_unknown(const Value& test);

}  // namespace lamplighter::importer
