#pragma once

#include "store/why/why.hpp"

namespace lamplighter::store {

/// The stories that answer a question, in no order: what happened in the moment that it asks about, or else the last
/// change before that, and what has come nearest to another since.
std::vector<Story> explanation(Database& database, const Question& question);

}  // namespace lamplighter::store
