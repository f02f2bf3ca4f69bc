#pragma once

#include "engine/devices/commands.hpp"

namespace lamplighter::engine {

struct ReportsUses {
  const House& house_;
  const Clock& clock_;
  const Scheduler& scheduler_;
  const Variables& variables_;
  Step& step_;
  Startup& startup_;
  Entities& entities_;
  Tracer& tracer_;
  Alerts& alerts_;
  Publisher& publisher_;
  Commands& commands_;
};

/// Takes in what hubs say, and works out who is behind each change and how old it is.
class Reports : Uses<ReportsUses> {
 public:
  using Uses::Uses;

  /// Finds or adds a device; kNone if its adapter is unknown, or there are too many.
  EntityId add_device(const std::string& id);
  void take(const Reading& reading);
  /// An adapter has reported all its devices, or has lost its hub.
  void link(AdapterId adapter, bool is_up, const std::string& problem);
  /// At the end of the start: the saved values of these adapters' devices no longer stand.
  void give_up_on(const std::vector<bool>& adapters);

  /// After a load: clears the alerts about devices that the house no longer names.
  void forget_trouble_of_others();

  /// Whether the house names a device, or any rule reads or commands it.
  [[nodiscard]] bool is_in_use(EntityId id) const;

 private:
  [[nodiscard]] Origin origin_of(const Occurrence& report, bool is_live, bool is_back) const;
  /// Keeps one alert for a device that its hub has lost, that is jammed, or that reports nonsense.
  void tell_of_trouble(const Reading& reading, const Occurrence& report);
  void make_unavailable(EntityId entity);
  void publish(Occurrence report);
};

}  // namespace lamplighter::engine
