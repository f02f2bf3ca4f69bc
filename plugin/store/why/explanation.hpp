#pragma once

#include "store/format.hpp"
#include "store/why/why.hpp"

namespace lamplighter::store {

/// The stories that answer a question, in no order: what happened in the moment that it asks about, or else the last
/// change before that, and what has come nearest to another since. `rules` are the records that start with `rule/`.
std::vector<Story> explanation(StoryReader& reader, const RecordMap& rules, const Question& question);

}  // namespace lamplighter::store
