#include "engine/conditions/member_list.hpp"

#include <utility>

namespace lamplighter::engine {
namespace {

/// After more, a copy costs less than making them again.
constexpr std::size_t kMostEditsRepeated = 4;

}  // namespace

void MemberList::begin(const expr::Value& present) {
  // It is another after a rollback or a restore.
  if (!present_.is_array() || !present.is_array() || &present_.as_array() != &present.as_array()) former_.reset();
  present_ = present;
  edits_.clear();
}

void MemberList::apply(const Edit& edit) {
  expr::Items& items = next_.as_array().edit();
  if (edit.member.is_null()) {
    items.erase(items.begin() + edit.at);
  } else {
    items.insert(items.begin() + edit.at, edit.member);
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
