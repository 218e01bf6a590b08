#ifndef SERVER_COMPARE_HINT_H_
#define SERVER_COMPARE_HINT_H_

#include <string_view>

#include "server/compare/rules.h"

namespace assay {

// A wrong token, for guessing how it came about. A token too long to keep is empty.
struct WrongToken {
  std::string_view expected;
  std::string_view actual;
  // The next few bytes of the output.
  std::string_view following;
};

// Names the likely mistake, or returns "" if there is no telling.
std::string_view Hint(const WrongToken& token, const Rules& rules);

}  // namespace assay

#endif  // SERVER_COMPARE_HINT_H_
