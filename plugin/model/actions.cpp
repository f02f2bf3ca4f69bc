#include "model/actions.hpp"

#include <algorithm>
#include <array>

#include "model/values.hpp"

namespace lamplighter::config {
namespace {

constexpr auto kDeliveries = std::to_array<std::string_view>({"owed", "perishable", "guarded", "unstated"});
constexpr auto& kSends = action::Send::kKeys;
constexpr std::string_view kOrders = "run reset stop enable disable take_over hand_back";

}  // namespace

std::string_view name_of(action::Send::Kind kind) { return kSends[static_cast<std::size_t>(kind)]; }

action::Send::Kind send_named(std::string_view name) {
  return static_cast<action::Send::Kind>(std::ranges::find(kSends, name) - kSends.begin());
}

action::Control::Order order_named(std::string_view word) {
  to_key_type(Is::choice, kOrders, word);
  if (word == "take_over") return action::Control::Order::take_over;
  if (word == "hand_back") return action::Control::Order::hand_back;
  const std::vector<std::string_view> orders = words_of(kOrders);
  return static_cast<action::Control::Order>(std::ranges::find(orders, word) - orders.begin());
}

std::string_view name_of(Delivery delivery) { return kDeliveries[static_cast<std::size_t>(delivery)]; }

Delivery delivery_named(std::string_view word) {
  return static_cast<Delivery>(std::find(kDeliveries.begin(), kDeliveries.end() - 1, word) - kDeliveries.begin());
}

}  // namespace lamplighter::config
