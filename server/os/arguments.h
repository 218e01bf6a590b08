#ifndef SERVER_OS_ARGUMENTS_H_
#define SERVER_OS_ARGUMENTS_H_

#include <string>
#include <vector>

namespace assay {

// The form that exec takes. It points into `strings`.
inline std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace assay

#endif  // SERVER_OS_ARGUMENTS_H_
