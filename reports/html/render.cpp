#include "reports/html/render.hpp"

#include <stdexcept>

#include "reports/html/assets.hpp"

namespace slipcheck::reports {

std::string render_page(const std::string& name, Data view) {
  for (const Asset& asset : page_assets()) {
    const kainjow::mustache::partial contents = [&asset] { return std::string(asset.contents); };
    view.set(std::string(asset.name), asset.name.ends_with(".mustache") ? Data(contents) : Data(contents()));
  }
  kainjow::mustache::mustache page("{{>" + name + "}}");
  page.set_custom_escape(
      [](const std::string& raw) { return kainjow::mustache::html_escape(harmless(raw)); });
  std::string html = page.render(view);
  if (!page.is_valid()) throw std::logic_error("the report's template is broken: " + page.error_message());
  return html;
}

}  // namespace slipcheck::reports
