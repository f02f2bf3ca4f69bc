#pragma once

#include <string>
#include <string_view>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"

/// Reading what hubs send, which may be of any type, and building what the engine takes.
namespace lamplighter::adapters {

using expr::Value;

/// Empty for null and unknown.
std::string text_of(const Value& value);
inline bool is_text(const Value& value, std::string_view text) { return value.is_string() && value.as_text() == text; }
/// A finite number, also one that is sent as text; otherwise null.
Value number_of(const Value& value);
/// A number times `factor`, rounded to so many decimals; null if it is no number.
Value scaled(const Value& value, double factor, int decimals = 0);
/// A level from 0 to `full` in percent, or the other way. A level above 0 never becomes 0.
Value to_percent(const Value& level, double full);
Value from_percent(const Value& percent, double full);
/// Mireds to kelvin, or kelvin to mireds.
Value reciprocal_million(const Value& value);
/// Unknown in place of null.
inline Value or_unknown(const Value& value) { return value.is_null() ? Value::unknown() : value; }

/// The attribute `travel` for a real device of a class: the seconds that it may take to get where it is told. Null for
/// one that is there at once.
Value travel_of(std::string_view device_class);
/// Our `class` for the `device_class` of one of Home Assistant's sensors.
std::string_view binary_sensor_class(std::string_view device_class);
std::string_view sensor_class(std::string_view device_class);
/// The attribute `color_mode`.
inline Value color_mode_of(bool is_white) { return is_white ? "white" : "color"; }

/// Gathers the members of an object.
class Attributes {
 public:
  Attributes() = default;
  explicit Attributes(const Value& frozen) { add_all(frozen); }

  /// Null is left out.
  Attributes& add(std::string_view name, Value value);
  /// The same for a value that is not null, under a name that many devices share.
  Attributes& add_shared(const Value& name, Value value);
  /// Null is kept: in a reading it removes the attribute.
  Attributes& put(std::string_view name, Value value);
  Attributes& add_all(const Value& object);
  /// Adds a null for each member of `earlier` that this lacks.
  Attributes& remove_rest_of(const Value& earlier);
  [[nodiscard]] const Value& operator[](std::string_view name) const { return object_[name]; }
  [[nodiscard]] bool empty() const { return object_.members().empty(); }
  /// Frozen; null if nothing was added. It leaves this empty.
  Value take();

 private:
  Value object_;
};

/// Whether a hub's own name for something may be used as an attribute's: the engine's are taken.
bool is_free_name(std::string_view name);

}  // namespace lamplighter::adapters
