#pragma once

#include "properties/result/record.hpp"

namespace slipcheck {

// Sets the verdict, the note, `lost` and `stale` from the tally, the required regimes, the baseline's entry
// and the precedent.
void conclude(Result& result);

// Whether a verdict says that the law or case holds or is broken.
inline bool is_decided(Verdict verdict) {
  return verdict == Verdict::pass || verdict == Verdict::fail || verdict == Verdict::known ||
         verdict == Verdict::fixed;
}

// Whether a result that has its verdict is clearly better than its baseline or precedent.
bool has_improved(const Result& result);

// The program's exit status: 0 passed; 1 a violation, or a stale baseline under the ratchet; 3 an engine
// error, an interruption or too little judged.
int exit_status(const Record& record);

}  // namespace slipcheck
