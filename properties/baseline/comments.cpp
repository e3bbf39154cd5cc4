#include "properties/baseline/comments.hpp"

#include <algorithm>

namespace slipcheck {
namespace {

using Place = Comment::Place;

std::string comments_at(const std::vector<Comment>& comments, const Anchor& anchor, Place place) {
  std::string text;
  for (const Comment& comment : comments) {
    if (comment.place != place || comment.anchor != anchor) continue;
    text += place == Place::beside ? "  " + comment.text : comment.text + '\n';
  }
  return text;
}

}  // namespace

std::vector<Comment> anchor_comments(const std::vector<TomlComment>& comments,
                                     const std::map<int, Anchor>& anchors) {
  std::vector<Comment> anchored;
  for (const TomlComment& comment : comments) {
    const auto next = anchors.upper_bound(comment.line);
    if (next != anchors.end() && (next == anchors.begin() || comment.place == TomlComment::Place::apart)) {
      anchored.push_back({next->second, Place::above, comment.text});
    } else {
      const Place place = comment.place == TomlComment::Place::beside_value ? Place::beside : Place::below;
      anchored.push_back({std::prev(next)->second, place, comment.text});
    }
  }
  return anchored;
}

std::string text_with_comments(const std::vector<AnchoredText>& lines, std::vector<Comment> comments) {
  const auto has = [&](const Anchor& anchor) {
    return std::any_of(lines.begin(), lines.end(),
                       [&](const AnchoredText& line) { return line.anchor == anchor; });
  };
  std::string homeless;
  std::string last_table;
  for (Comment& comment : comments) {
    if (has(comment.anchor)) continue;
    comment = {{comment.anchor.table, ""}, Place::below, comment.text};
    if (has(comment.anchor)) continue;
    if (comment.anchor.table != last_table)
      homeless += "\n# From " + comment.anchor.table + ", which was removed:\n";
    last_table = comment.anchor.table;
    homeless += comment.text + '\n';
  }
  std::string text;
  for (const auto& [anchor, line] : lines) {
    if (anchor.key.empty()) text += '\n';
    text += comments_at(comments, anchor, Place::above) + line +
            comments_at(comments, anchor, Place::beside) + '\n' + comments_at(comments, anchor, Place::below);
  }
  return text + homeless;
}

}  // namespace slipcheck
