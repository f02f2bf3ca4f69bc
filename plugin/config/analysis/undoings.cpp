#include "config/analysis/undoings.hpp"

#include <set>

#include "model/footprint.hpp"

namespace lamplighter::config {
namespace {

class UndoingFinder final : public ActionVisitor {
 public:
  explicit UndoingFinder(const House& house) : house_{house} {}

  void enters(BlockId block) override {
    if (block == kNone) return;
    for (const Action& each : house_.blocks[block].actions) {
      each.accept(*this);
      if (each.is_checked()) waits();
      enters(each.otherwise);
    }
  }
  void waits() override { ++wait_count; }

  std::size_t wait_count = 0;
  std::map<EntityId, std::optional<bool>> undoings;

 private:
  void writes(const Field& target, std::optional<bool> state) override {
    std::vector<EntityId> entities = fixed_targets(house_, target);
    if (entities.empty()) entities.push_back(kNone);
    for (const EntityId entity : entities) {
      if (waits_before_.try_emplace(entity, wait_count).first->second < wait_count) undoings[entity] = state;
    }
  }

  void calls(RoutineId routine) override {
    // A run cannot be deeper in routines than this, and the walk uses the native stack.
    constexpr int kDeepest = 200;
    if (depth_ == kDeepest || !routines_.insert(routine).second) return;
    ++depth_;
    enters(house_.routines[routine].body);
    --depth_;
  }

  const House& house_;
  /// How many waits came before the first write to each entity.
  std::map<EntityId, std::size_t> waits_before_;
  std::set<RoutineId> routines_;
  int depth_ = 0;
};

}  // namespace

void find_undoings(const House& house, Rule& rule) {
  UndoingFinder finder{house};
  finder.enters(rule.then);
  if (rule.reset != kNone) finder.waits();
  finder.enters(rule.reset);
  finder.enters(rule.finally);
  rule.lasts = rule.persist && (finder.wait_count > 0 || rule.lines.size() > 1);
  for (const auto& [entity, state] : finder.undoings) rule.undoings.push_back({entity, state});
}

}  // namespace lamplighter::config
