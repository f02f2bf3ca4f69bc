#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace lamplighter::test {

/// A list of arbitrary numbers that a property turns into its inputs. A failing list is shrunk.
using Choices = std::vector<std::uint16_t>;

/// Tries a property with RapidCheck from a fixed seed; `RC_PARAMS="seed=N max_success=M"` tries
/// others. The property returns what went wrong, or "".
void check_property(int tries, const std::function<std::string(const Choices&)>& property);

}  // namespace lamplighter::test
