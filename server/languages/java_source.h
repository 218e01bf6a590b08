#ifndef SERVER_LANGUAGES_JAVA_SOURCE_H_
#define SERVER_LANGUAGES_JAVA_SOURCE_H_

#include <string>
#include <string_view>

namespace assay {

struct JavaNames {
  // What javac wants the file to be called, without ".java".
  std::string file = "Main";
  // The class with `main`, with its package. Empty if there is none.
  std::string main_class;
};

// Reads only as much Java as it takes: comments, literals, braces and declarations of types.
JavaNames FindJavaNames(std::string_view source);

}  // namespace assay

#endif  // SERVER_LANGUAGES_JAVA_SOURCE_H_
