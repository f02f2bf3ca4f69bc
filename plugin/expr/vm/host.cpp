#include "expr/vm/host.hpp"

#include "expr/error.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::expr {
namespace {

[[noreturn]] void no_house() { throw Error{"there is no house here"}; }

}  // namespace

Value LoneHost::read(std::uint32_t /*slot*/) { no_house(); }
const Program& LoneHost::function(std::uint32_t /*index*/) { no_house(); }
Value LoneHost::state_of(EntityId /*entity*/) { no_house(); }
Value LoneHost::member_of(EntityId /*entity*/, std::string_view /*name*/) { no_house(); }

Value LoneHost::answer(Query query, std::span<const Value> /*arguments*/) {
  switch (query) {
    case Query::match_entities: return freeze(Value::array());
    case Query::perform_action:
    case Query::during:
    case Query::sun_time: no_house();
    default: return {};
  }
}

}  // namespace lamplighter::expr
