#pragma once

#include <cstddef>
#include <cstdint>

/// The bounds on one expression. docs/limits.md lists them for users.
namespace lamplighter::expr::limits {

inline constexpr std::size_t kSourceBytes = std::size_t{1} << 20;
/// Brackets and statements inside each other. The parser and compiler recurse this deep.
inline constexpr int kSyntaxDepth = 200;
/// Arrays and objects inside each other. JSON, comparison and freezing recurse this deep.
inline constexpr int kValueDepth = 256;
inline constexpr std::size_t kElements = 1'000'000;
inline constexpr std::size_t kTextBytes = std::size_t{8} << 20;
inline constexpr std::size_t kMemoryBytes = std::size_t{64} << 20;
inline constexpr std::size_t kCallDepth = 2'000;
/// A sort comparison that sorts again uses the native stack, unlike other calls.
inline constexpr int kNestedSorts = 16;
/// About a tenth of a second on a desktop and a second on a Raspberry Pi.
inline constexpr std::int64_t kInstructions = 50'000'000;

}  // namespace lamplighter::expr::limits
