// How the library reports failure.
#pragma once

#include <stdexcept>
#include <string>

namespace metamarch {

/// Every failure is thrown as an Error. what() names the cause and is fit to show to a user.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    kInvalidInput,  ///< A file, source or option is wrong.
    kIo,            ///< A file could not be read or written.
    kTooLarge,      ///< Past a stated limit, or out of host or GPU memory. A smaller size may work.
    kDevice,        ///< There is no usable GPU, or a CUDA call failed.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const noexcept { return kind_; }

 private:
  Kind kind_;
};

}  // namespace metamarch
