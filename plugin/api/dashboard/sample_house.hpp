#pragma once

#include <map>
#include <string>

namespace lamplighter::api {

/// The files of a house that needs no hardware, by their names. `init` and the set-up page write them.
std::map<std::string, std::string> sample_house();

}  // namespace lamplighter::api
