// What a run measured.
#pragma once

#include "app/tutorial/lesson_run.hpp"

namespace metamarch::tutorial {

/// The host's time beside the device's. `report` is null before the first run.
void drawTimeCards(const Report* report, const BackendStatus& gpu);

/// Every version's times, and then what the lesson printed.
void drawResultDetails(const Report& report);

}  // namespace metamarch::tutorial
