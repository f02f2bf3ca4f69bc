#pragma once

#include "adapters/adapter.hpp"

/// `type: folder`. Each device is a file that holds a number, as the LEDs and thermometers under /sys are.
lamplighter::adapters::AdapterType folder_type();
