#ifndef SERVER_HARDEN_NEW_TEST_H_
#define SERVER_HARDEN_NEW_TEST_H_

#include <map>
#include <set>
#include <string>

#include "server/harden/subject.h"

namespace assay {

// An input that may become a test.
struct NewTest {
  Case test;
  // See Gaps.
  std::set<std::string> fills;
  // Those that have run on it.
  std::set<const Subject*> passed;
  std::map<const Subject*, InputResult> failed;
};

}  // namespace assay

#endif  // SERVER_HARDEN_NEW_TEST_H_
