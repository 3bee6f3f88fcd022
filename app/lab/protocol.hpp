// What the lab and its child process say to each other: a question, and then its answer.
#pragma once

#include <string>
#include <vector>

#include "app/lab/exercise.hpp"
#include "app/lab/process.hpp"
#include "app/lab/verdict.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::lab {

struct Question {
  enum class Kind {
    kCheck,    ///< Of one submission. It comes first, and once.
    kPrepare,  ///< For frames, by that submission and these others.
    kFrame,
  };

  Kind kind = Kind::kCheck;
  std::vector<Submission> submissions{};
  Backend backend = Backend::kAuto;
  double time = 0;
  int samples = 0;
};

struct Answer {
  std::string failure{};  ///< What the child threw.
  Verdict verdict{};
  std::vector<float> numbers{};  ///< Of a frame.
};

Message encode(const Question& question);
Message encode(const Answer& answer);
Question decodeQuestion(const Message& message);
Answer decodeAnswer(const Message& message);

}  // namespace metamarch::lab
