#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// ECMAScript patterns in the dialects of the libraries that run them.
namespace lamplighter::expr {

/// Rewrites the places where PCRE2 would read the same text differently. Throws Error.
std::string for_pcre2(std::string_view pattern, bool dot_matches_all);

/// From the result of `for_pcre2`. Nothing if RE2 would accept the pattern and mean something else by it.
std::optional<std::string> for_re2(std::string_view pattern);

/// How many characters the ranges in a result of `for_pcre2` span. To ignore case, the libraries look at each.
std::size_t characters_in_ranges(std::string_view pattern);

}  // namespace lamplighter::expr
