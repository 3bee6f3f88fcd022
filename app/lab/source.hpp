// A learner's file as text: reading it, and cutting it into tokens.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace metamarch::lab {

inline constexpr std::size_t kMostSourceBytes = 256 << 10;

/// As UTF-8 with plain line ends, however it was saved. Throws Error.
std::string readSource(const std::filesystem::path& path);

/// Turns Windows' and old Macs' line ends into "\n", and no-break spaces, which come with code that
/// was copied from a page, into spaces.
std::string tidySource(std::string_view text);

struct Token {
  enum class Kind { kSpace, kComment, kDirective, kString, kNumber, kWord, kSymbol };

  Kind kind;
  std::string_view text;
  int line;  ///< Where it starts, from 1.
};

/// Every byte is in one token. A directive is only its first word, such as "#include".
std::vector<Token> tokenize(std::string_view source);

/// Without spaces and comments.
std::vector<Token> codeTokens(std::string_view source);

/// The line of the first `name(`, or 0.
int lineOfFunction(std::string_view source, std::string_view name);

}  // namespace metamarch::lab
