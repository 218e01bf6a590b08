#ifndef SERVER_INPUTS_TRAITS_H_
#define SERVER_INPUTS_TRAITS_H_

#include <string>
#include <string_view>
#include <vector>

#include "server/inputs/shape.h"

namespace assay {

// What sets an input apart, such as "value 1 of line 1 at its upper bound". Empty if it does not
// fit the shape.
std::vector<std::string> TraitsOf(const Shape& shape, std::string_view input);

}  // namespace assay

#endif  // SERVER_INPUTS_TRAITS_H_
