#include "engine/persist/rule_matching.hpp"

#include <fmt/core.h>

#include <charconv>
#include <set>
#include <unordered_map>

#include "model/hash.hpp"

namespace lamplighter::engine {
namespace {

constexpr std::size_t kDigits = 8;

class Pairing {
 public:
  Pairing(const std::vector<Signature>& before, const std::vector<Signature>& after)
      : pairs(before.size(), kNone), before_{before}, after_{after}, is_taken_(after.size()) {}

  /// Pairs those that are left by a key. An empty key fits nothing.
  template <class KeyOf>
  void pair_by(KeyOf key_of, bool must_be_unique) {
    struct Alike {
      std::vector<std::uint32_t> before;
      std::vector<std::uint32_t> after;
    };
    std::unordered_map<std::string, Alike> groups;
    for (std::uint32_t at = 0; at < before_.size(); ++at) {
      if (pairs[at] == kNone) groups[key_of(before_[at])].before.push_back(at);
    }
    for (std::uint32_t at = 0; at < after_.size() && !groups.empty(); ++at) {
      if (!is_taken_[at]) groups[key_of(after_[at])].after.push_back(at);
    }
    for (const auto& [key, alike] : groups) {
      if (key.empty() || (must_be_unique && (alike.before.size() > 1 || alike.after.size() > 1))) continue;
      for (std::size_t at = 0; at < std::min(alike.before.size(), alike.after.size()); ++at) {
        pairs[alike.before[at]] = alike.after[at];
        is_taken_[alike.after[at]] = true;
      }
    }
  }

  std::vector<std::uint32_t> pairs;

 private:
  const std::vector<Signature>& before_;
  const std::vector<Signature>& after_;
  std::vector<bool> is_taken_;
};

std::string key_for(std::uint32_t hash) { return hash == 0 ? "" : std::to_string(hash); }

}  // namespace

std::string Signature::hashes() const { return fmt::format("{:08x}{:08x}{:08x}", whole, actions, trigger); }

Signature Signature::of(std::string name, std::string_view hashes) {
  Signature signature{std::move(name)};
  for (std::uint32_t* hash : {&signature.whole, &signature.actions, &signature.trigger}) {
    if (hashes.size() < kDigits) break;
    std::from_chars(hashes.begin(), hashes.begin() + kDigits, *hash, 16);
    hashes.remove_prefix(kDigits);
  }
  return signature;
}

std::vector<Signature> signatures_of(const config::House& house) {
  std::vector<Signature> all;
  all.reserve(house.rules.size());
  for (const config::Rule& rule : house.rules) {
    const auto shortened = [](std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32U) | 1U; };
    if (!rule.persist) {
      all.push_back({rule.name});
    } else if (rule.keeps == kNone) {
      all.push_back({rule.name, shortened(rule.hash), shortened(rule.actions_hash), shortened(rule.when_hash)});
    } else {
      // A `keep` is named after its entity, and is the same for as long as it keeps the same device.
      const std::uint64_t entity = config::combine(1, config::fingerprint(house.entities[rule.keeps].id));
      all.push_back({rule.name, shortened(config::combine(rule.hash, entity)), shortened(entity)});
    }
  }
  return all;
}

std::vector<std::uint32_t> successors(const std::vector<Signature>& before, const std::vector<Signature>& after) {
  Pairing pairing{before, after};
  pairing.pair_by([](const Signature& each) { return key_for(each.whole) + '/' + each.name; }, false);
  pairing.pair_by([](const Signature& each) { return key_for(each.whole); }, false);
  pairing.pair_by([](const Signature& each) { return each.name; }, false);
  pairing.pair_by([](const Signature& each) { return key_for(each.actions); }, true);
  pairing.pair_by([](const Signature& each) { return key_for(each.trigger); }, true);
  return std::move(pairing.pairs);
}

std::map<std::string, std::string> renamed_packs(const std::vector<Signature>& before,
                                                 const std::vector<Signature>& after,
                                                 const std::vector<std::uint32_t>& successors) {
  const auto prefix_of = [](const Signature& rule) { return rule.name.substr(0, rule.name.rfind('.') + 1); };
  std::map<std::string, std::string> renamed;
  std::set<std::string> in_place;
  for (std::size_t at = 0; at < before.size(); ++at) {
    if (successors[at] == kNone) continue;
    const std::string from = prefix_of(before[at]);
    const std::string to = prefix_of(after[successors[at]]);
    if (from == to) {
      in_place.insert(from);
    } else if (!from.empty() && !to.empty()) {
      renamed.try_emplace(from, to);
    }
  }
  std::erase_if(renamed,
                [&](const auto& each) { return in_place.contains(each.first) || in_place.contains(each.second); });
  return renamed;
}

}  // namespace lamplighter::engine
