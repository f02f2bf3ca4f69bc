#pragma once

#include "importer/rules/automation.hpp"

/// These throw Unsupported.
namespace lamplighter::importer {

/// The key of an item's blueprint in Home::blueprints; empty if it uses none.
std::string blueprint_of(const Item& item);

/// An item's configuration, with its blueprint filled in if it has one.
Value expanded(const Item& item, const Home& home);

/// How one use of a blueprint can be an instance of a pack.
struct PackPlan {
  /// The blueprint's automation, in which the inputs that are parameters stay as they are.
  Value config;
  std::map<std::string, Parameter> parameters;
  /// For the pack's file, and for the instance.
  Value declarations;
  Value arguments;
  Value description;
};

PackPlan plan_pack(const Item& item, const Home& home, const std::string& hub);

}  // namespace lamplighter::importer
