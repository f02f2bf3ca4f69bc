#pragma once

#include "verify/analysis/ledger.hpp"

namespace lamplighter::verify {

/// Values that stand for all in a source's range: the house can tell no other from one of these. Where a change itself
/// counts, there are two of each class. The usual value comes first.
std::vector<Value> classes_of(const House& house, const Ranges& ranges, const Source& source, const Interest& interest);

}  // namespace lamplighter::verify
