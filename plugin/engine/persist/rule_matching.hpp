#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/messages.hpp"

/// Which rule of an edited house is which rule of the house before, whatever they are called now.
namespace lamplighter::engine {

/// A rule's name, and fingerprints of all of it, of its actions and of what fires it.
struct Signature {
  std::string name;
  std::uint32_t whole = 0;
  std::uint32_t actions = 0;
  std::uint32_t trigger = 0;

  /// The fingerprints as text, and back.
  [[nodiscard]] std::string hashes() const;
  static Signature of(std::string name, std::string_view hashes);
};

/// In the order of the house's rules.
std::vector<Signature> signatures_of(const config::House& house);

/// For each of `before`, its position in `after`, or kNone. A rule is known by being the same in all but its name;
/// or else by its name; or else by being the only one that went with the same actions, or the same trigger, as the
/// only one that came. Of two that would fit alike, the earlier in `before` is taken.
std::vector<std::uint32_t> successors(const std::vector<Signature>& before, const std::vector<Signature>& after);

/// The instances of packs that have been renamed, as their rules show: the old prefix of names, and the new one.
std::map<std::string, std::string> renamed_packs(const std::vector<Signature>& before,
                                                 const std::vector<Signature>& after,
                                                 const std::vector<std::uint32_t>& successors);

}  // namespace lamplighter::engine
