#pragma once

#include "importer/rules/draft.hpp"

namespace lamplighter::importer {

/// These add our actions for one of the hub's to `actions`. They throw Unsupported.
void translate_call(const Value& action, Draft& draft, expr::Items& actions);
void translate_event(const Value& action, Draft& draft, expr::Items& actions);
/// Has the hub carry it out. `reason` is a clause.
void translate_assisted(const Value& action, const std::string& reason, Draft& draft, expr::Items& actions);

}  // namespace lamplighter::importer
