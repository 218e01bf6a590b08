// Guesses what an input is made of, to know what could be cut out of it. A wrong guess costs one
// run of the validator.

#ifndef SERVER_INPUTS_CUTS_H_
#define SERVER_INPUTS_CUTS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/inputs/lines.h"

namespace assay {

// Some like items, such as the rows of a table, with the number that says how many there are.
struct Items {
  size_t count = 0;
  std::optional<Place> counter;
  // Item i is the lines from starts[i] to before starts[i + 1]. Empty if items are not lines.
  std::vector<size_t> starts;
  // Whether it is also, or instead, token i of each later line that has `count` of them, or
  // character i of each later token that has.
  bool are_tokens = false;
  bool are_characters = false;
  // Whether later numbers refer to items, and so must not exceed their count.
  bool are_referred_to = false;
  // Where "later" begins.
  size_t first_line = 0;
};

// The likeliest first.
std::vector<Items> GuessItems(const Lines& lines);

// The text with only those of the items for which `kept` is true.
std::string Cut(const Lines& lines, const Items& items, const std::vector<bool>& kept);

}  // namespace assay

#endif  // SERVER_INPUTS_CUTS_H_
