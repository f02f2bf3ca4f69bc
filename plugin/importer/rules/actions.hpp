#pragma once

#include "importer/rules/draft.hpp"

namespace lamplighter::importer {

/// Our actions for a sequence of the hub's. Throws Unsupported.
expr::Items translate_actions(const Value& sequence, Draft& draft);

/// Adds a `let` for a map of `variables` to the actions, after any questions that it needs. With `must_be_native`
/// there can be none.
void translate_variables(const Value& variables, Draft& draft, expr::Items& actions, bool must_be_native = false);

/// What templates read as `wait`.
Term wait_record(Draft& draft);

}  // namespace lamplighter::importer
