#include "engine/conditions/member_list.hpp"

#include <utility>

namespace lamplighter::engine {
namespace {

/// After more, a copy costs less than making them again.
constexpr std::size_t kMostEditsRepeated = 4;

bool is_same_list(const expr::Value& left, const expr::Value& right) {
  return left.is_array() && right.is_array() && &left.as_array() == &right.as_array();
}

}  // namespace

const std::vector<MemberList::Edit>* MemberList::edits_between(const expr::Value& former,
                                                               const expr::Value& present) const {
  return is_same_list(former, former_) && is_same_list(present, present_) ? &former_edits_ : nullptr;
}

void MemberList::begin(const expr::Value& present) {
  // It is another after a rollback or a restore.
  if (!is_same_list(present_, present)) former_.reset();
  present_ = present;
  edits_.clear();
}

void MemberList::apply(const Edit& edit) {
  expr::Items& items = next_.as_array().edit();
  if (edit.joins) {
    items.insert(items.begin() + edit.at, expr::Value::entity(edit.member));
  } else {
    items.erase(items.begin() + edit.at);
  }
}

void MemberList::edit(const Edit& edit) {
  if (edits_.empty() && former_.is_array() && former_.as_array().references == 1) {
    next_ = std::exchange(former_, {});
    next_.as_array().frozen = false;
    for (const Edit& each : former_edits_) apply(each);
  } else if (edits_.empty()) {
    next_ = expr::Value::array(present_.items());
  }
  apply(edit);
  edits_.push_back(edit);
}

expr::Value MemberList::finish() {
  if (edits_.empty()) return present_;
  // What freeze() would find, by looking at each member.
  expr::Array& list = next_.as_array();
  list.frozen = true;
  list.holds_entities = list.size() > 0;
  list.depth = 1;
  list.weight = static_cast<std::uint32_t>((list.size() + 1) * sizeof(expr::Value));
  former_ = std::exchange(present_, std::exchange(next_, {}));
  former_edits_ = std::exchange(edits_, {});
  if (former_edits_.size() > kMostEditsRepeated) {
    former_.reset();
    former_edits_ = {};
  }
  return present_;
}

}  // namespace lamplighter::engine
