#pragma once

// A sweep as rows of words, for every format. The text is raw, as in wording.hpp.

#include <string>
#include <vector>

#include "reports/wording.hpp"

namespace slipcheck::reports {

struct TableCell {
  std::string text;
  bool exceeds = false;  // it is an error beyond the tolerance
};

struct SweepTable {
  std::vector<std::string> headings;
  std::vector<std::vector<TableCell>> rows;  // the best first
  std::size_t naming_columns = 0;            // the first ones, which hold the rank and the setting
};

// A column in which nothing was measured is left out, and named in `sweep_legend`.
SweepTable sweep_table(const Sweep& sweep);

// "cone=elliptic, impratio=100"
std::string setting_label(const Sweep& sweep, const SweepSetting& setting);

// What to use, and what will still be wrong.
Fields sweep_advice(const Sweep& sweep);

// What the columns mean.
Fields sweep_legend(const Sweep& sweep);

}  // namespace slipcheck::reports
