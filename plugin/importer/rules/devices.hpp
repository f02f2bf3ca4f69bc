#pragma once

#include "importer/source/home.hpp"

/// The hub's editor writes triggers, conditions and actions of devices. The usual ones are only another way to write a
/// state or a service call, which these give. For the rest, and for an entity that the registry lacks, they give null.
namespace lamplighter::importer {

Value plain_trigger(const Value& trigger, const Home& home);
Value plain_condition(const Value& condition, const Home& home);
Value plain_action(const Value& action, const Home& home);

}  // namespace lamplighter::importer
