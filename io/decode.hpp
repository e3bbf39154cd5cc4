#pragma once

#include <string>
#include <string_view>

namespace slipcheck {

// UTF-8 with line feeds and no byte-order mark, from UTF-8, UTF-16 or UTF-32 with any line ends. Throws
// InputError for anything else.
std::string decode_text(std::string_view bytes, const std::string& file_name);

}  // namespace slipcheck
