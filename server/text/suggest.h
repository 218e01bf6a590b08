#ifndef SERVER_TEXT_SUGGEST_H_
#define SERVER_TEXT_SUGGEST_H_

#include <span>
#include <string>
#include <string_view>

namespace assay {

// "; did you mean NAME?" for the known name that `typed` most resembles, or "" if none is close.
std::string DidYouMean(std::string_view typed, std::span<const std::string> known);

}  // namespace assay

#endif  // SERVER_TEXT_SUGGEST_H_
