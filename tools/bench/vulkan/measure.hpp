// Runs Vulkan's rows.
#pragma once

#include "bench/crew.hpp"
#include "bench/turns.hpp"
#include "bench/vulkan/lineup.hpp"

namespace ferry::tool::bench {

/// `entry` as take_turns() runs it; both it and the rig must outlive the result. The CPU's time
/// runs from resetting the command pool to the return of vkQueueSubmit. With a crew, each member
/// records a share of the objects, of which there must be one for each.
Contender contender_of(const Rig& rig, const Entry& entry, Crew* crew);

Venue venue_of(const Rig& rig);

}  // namespace ferry::tool::bench
