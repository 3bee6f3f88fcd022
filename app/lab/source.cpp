#include "app/lab/source.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>

#include "base/system_error.hpp"
#include "io/text.hpp"

namespace metamarch::lab {
namespace {

bool isInWord(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c > 127;
}

std::size_t lengthOfQuotation(std::string_view rest) {
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') {
    end += rest[end] == '\\' ? 2 : 1;
  }
  return end < rest.size() && rest[end] == rest[0] ? end + 1 : end;
}

/// Its length may run past the end.
std::pair<Token::Kind, std::size_t> firstToken(std::string_view rest) {
  using enum Token::Kind;
  const auto run = [&](auto belongs) -> std::size_t {
    return std::find_if_not(rest.begin() + 1, rest.end(), belongs) - rest.begin();
  };
  const auto is_space = [](unsigned char c) { return std::isspace(c) != 0; };
  if (is_space(rest[0])) return {kSpace, run(is_space)};
  if (rest.starts_with("//")) return {kComment, rest.find('\n')};
  if (rest.starts_with("/*")) return {kComment, std::min(rest.find("*/", 2), rest.size()) + 2};
  if (rest[0] == '#') return {kDirective, run(isInWord)};
  if (rest[0] == '"' || rest[0] == '\'') return {kString, lengthOfQuotation(rest)};
  if (io::isDigit(rest[0])) {
    return {kNumber, run([](char c) { return isInWord(c) || c == '.' || c == '\''; })};
  }
  if (isInWord(rest[0])) return {kWord, run(isInWord)};
  return {kSymbol, rest.starts_with("<<<") || rest.starts_with(">>>") ? 3 : 1};
}

}  // namespace

std::string readSource(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) failSystem(path, "open");
  std::string bytes(kMostSourceBytes + 1, '\0');
  file.read(bytes.data(), std::ssize(bytes));
  if (file.bad()) failSystem(path, "read");
  bytes.resize(file.gcount());
  try {
    if (bytes.size() > kMostSourceBytes) {
      throw Error(Error::Kind::kTooLarge, "it is over 256 KiB, which is too long for a kernel");
    }
    std::string source = tidySource(io::decodeText(io::Bytes(std::move(bytes))).view());
    if (source.find('\0') == std::string::npos) return source;
    throw Error(Error::Kind::kInvalidInput, "it is not a text file");
  } catch (const Error& error) {
    throw error.at(path.string());
  }
}

std::string tidySource(std::string_view text) {
  std::string tidy;
  tidy.reserve(text.size());
  while (!text.empty()) {
    const bool no_break = text.starts_with("\u00a0");
    tidy += no_break ? ' ' : text[0] == '\r' ? '\n' : text[0];
    text.remove_prefix(no_break || text.starts_with("\r\n") ? 2 : 1);
  }
  return tidy;
}

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  for (int line = 1; !source.empty();) {
    const auto [kind, length] = firstToken(source);
    const std::string_view text = source.substr(0, length);
    tokens.push_back({kind, text, line});
    line += static_cast<int>(std::ranges::count(text, '\n'));
    source.remove_prefix(text.size());
  }
  return tokens;
}

std::vector<Token> codeTokens(std::string_view source) {
  std::vector<Token> tokens = tokenize(source);
  std::erase_if(tokens, [](const Token& token) { return token.kind <= Token::Kind::kComment; });
  return tokens;
}

int lineOfFunction(std::string_view source, std::string_view name) {
  const std::vector<Token> tokens = codeTokens(source);
  const auto found = std::ranges::adjacent_find(
      tokens, [&](const Token& a, const Token& b) { return a.text == name && b.text == "("; });
  return found == tokens.end() ? 0 : found->line;
}

}  // namespace metamarch::lab
