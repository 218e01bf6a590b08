// Small mistakes to put into a right program. They are found from its tokens, in any language that
// looks like C or Python. One that does not compile is merely wasted.

#ifndef SERVER_HARDEN_MUTATIONS_H_
#define SERVER_HARDEN_MUTATIONS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

struct Mutation {
  std::string ApplyTo(std::string_view source) const;

  size_t offset = 0;
  size_t length = 0;
  std::string replacement;
  // Such as "12: < to <=", with the line.
  std::string description;
};

enum class Syntax { kLikeC, kPython };

// The kinds of mistake take turns, so that any prefix has some of each.
std::vector<Mutation> FindMutations(std::string_view source, Syntax syntax, uint64_t seed);

}  // namespace assay

#endif  // SERVER_HARDEN_MUTATIONS_H_
