#include "server/compare/snippet.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "server/text/escape.h"

namespace assay {

void Snippet::AddCommon(std::string_view piece) {
  cut_at_start_ |= text_.size() + piece.size() > kCommonShown;
  text_ += piece.substr(piece.size() - std::min(piece.size(), kCommonShown));
  text_.erase(0, text_.size() - std::min(text_.size(), kCommonShown));
}

void Snippet::AddRest(std::string_view piece) {
  if (!full()) text_ += piece.substr(0, kShown + kLongestCharacter + 1 - text_.size());
}

std::string_view Snippet::whole() const {
  return cut_at_start_ || full() ? std::string_view() : text_;
}

std::string Snippet::Excerpt() const {
  if (!cut_at_start_) return Escape(text_, kShown);
  size_t start = 0;
  while (start < kLongestCharacter - 1 && ContinuesCharacter(text_[start])) ++start;
  return absl::StrCat(kEllipsis, Escape(std::string_view(text_).substr(start), kShown - start));
}

}  // namespace assay
