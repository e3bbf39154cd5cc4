#pragma once

// The limits of a known failure: a band for a law's random trials, and one limit for each check of a case.

#include <map>
#include <string>

#include "properties/result/record.hpp"

namespace slipcheck {

// A case's ratios by check: each [[expect]] under its quantity, with " #2" and so on for repeats, and a
// [law] table or an impossible state under "other".
std::map<std::string, double> checks_of(const Result& result);

// The narrowest limits that other seeds and builds stay within if nothing changes. `result` must have
// failures. `independent` says that its trials are; those of a climb are not, and get no limits on averages.
KnownFailure fit_band(const Result& result, bool independent);

// How the failures of `result` have left the limits, or nothing.
std::string growth(const Result& result, const KnownFailure& band);

// A check that the entry of a case lists and the case no longer has, or nothing.
std::string vanished_check(const Result& result, const KnownFailure& band);

// Whether a check that the entry of a case lists now passes, or is off by less than half of what it was.
bool has_shrunk(const Result& result, const KnownFailure& band);

}  // namespace slipcheck
