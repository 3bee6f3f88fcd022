// Throwing errors. A reader says where and why; InputFile adds the file's name.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "metamarch/error.hpp"

namespace metamarch::io {

[[noreturn]] void fail(const std::string& message, const std::vector<Remedy>& remedies = {});

/// Throws unless there are at most `limit` of `what`.
void checkLimit(std::uint64_t count, std::uint64_t limit, std::string_view what);

/// Throws unless the file holds as many of `what` as its header promises.
void checkPromise(std::uint64_t promised, std::uint64_t held, std::string_view what);

/// a * b, or the largest number if that overflows, which then fails any check above.
std::uint64_t saturatingProduct(std::uint64_t a, std::uint64_t b);

/// A piece of a file for a message: in quotes, short, and without control characters.
std::string quote(std::string_view text);

/// The first of the names, each in quotes.
std::string listOf(std::span<const std::string> names);

}  // namespace metamarch::io
