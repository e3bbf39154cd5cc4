// The headers that nearly every library reads, compiled once for all of them. Each source file still
// includes what it uses, so that it also compiles alone. None of our own headers is here, since a change
// to one would then rebuild everything.

#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numbers>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>
