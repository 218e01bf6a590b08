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
  // Those of `failed` that are over the time limit by so little that no test is chosen for them.
  std::set<const Subject*> barely_failed;
};

}  // namespace assay

#endif  // SERVER_HARDEN_NEW_TEST_H_
