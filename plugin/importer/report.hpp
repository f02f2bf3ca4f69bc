#pragma once

#include "importer/house/layout.hpp"

namespace lamplighter::importer {

/// `earlier` is the report of the import before, for the entries that this one has passed by.
Value report_of(const std::vector<Entry>& entries, const std::vector<std::string>& notes, const Value& earlier);

}  // namespace lamplighter::importer
