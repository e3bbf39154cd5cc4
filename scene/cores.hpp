#pragma once

#include <sched.h>

namespace slipcheck {

// Those that this process may run on, which under a job scheduler are fewer than the machine has.
inline int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace slipcheck
