// Tells from files' names alone which input belongs to which answer.
//
// A path is read as words, whatever their case and whatever stands between them. Two files are a
// test if their words are the same but for those that say "input" or "answer". An input may lack
// such a word.

#ifndef SERVER_FORMATS_PLAIN_PAIRING_H_
#define SERVER_FORMATS_PLAIN_PAIRING_H_

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace assay {

struct PairOfFiles {
  // The input's path without the words that say what it is.
  std::string name;
  std::string input;
  std::string answer;
  bool is_sample = false;
};

struct Pairing {
  // Samples first, and then in natural order.
  std::vector<PairOfFiles> tests;
  // The first file that has no partner or several, or that it would be wrong to pass over.
  absl::Status fault;
};

// `programs` are other files, which are known to be compiled programs.
Pairing PairFiles(const std::vector<std::string>& paths,
                  const std::vector<std::string>& programs = {});

}  // namespace assay

#endif  // SERVER_FORMATS_PLAIN_PAIRING_H_
