#include "app/lab/protocol.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace metamarch {
namespace emulator {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dim, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, line, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Array, name, element_bytes, count, row, shared)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, line, array, access, requests, bytes, cost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, grid, block, arrays, sites, warp_steps, lane_steps,
                                   idlest_line, shuffles)

}  // namespace emulator

namespace lab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, gpu, kernel_ms, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, findings, trace, output, why_no_gpu)

namespace {

using nlohmann::json;

// Both ends are the same program, so long arrays go as the bytes that they are.
template <class T>
json pack(const std::vector<T>& items) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(items.data());
  return json::binary({bytes, bytes + items.size() * sizeof(T)});
}

template <class T>
void unpack(const json& packed, std::vector<T>& items) {
  const json::binary_t& bytes = packed.get_binary();
  items.resize(bytes.size() / sizeof(T));
  std::copy_n(bytes.begin(), items.size() * sizeof(T),
              reinterpret_cast<std::uint8_t*>(items.data()));
}

}  // namespace

Message encode(const Question& question) {
  json files = json::array();
  for (const auto& [exercise, source] : question.submissions) {
    files.push_back({{"exercise", exercise->name}, {"source", source}});
  }
  return json::to_cbor({{"kind", question.kind},
                        {"files", files},
                        {"backend", question.backend},
                        {"time", question.time},
                        {"samples", question.samples}});
}

Question decodeQuestion(const Message& message) {
  const json said = json::from_cbor(message);
  Question question{said["kind"], {}, said["backend"], said["time"], said["samples"]};
  for (const json& file : said["files"]) {
    question.submissions.push_back(
        {findExercise(file["exercise"].get<std::string>()), file["source"]});
  }
  return question;
}

Message encode(const Answer& answer) {
  const Verdict& verdict = answer.verdict;
  return json::to_cbor({{"failure", answer.failure},
                        {"verdict", verdict},
                        {"timing", verdict.timing ? json(*verdict.timing) : json()},
                        {"requests", pack(verdict.trace.requests)},
                        {"steps", pack(verdict.trace.steps)},
                        {"numbers", pack(answer.numbers)}});
}

Answer decodeAnswer(const Message& message) {
  const json said = json::from_cbor(message);
  Answer answer{said.at("failure"), said.at("verdict")};
  if (!said.at("timing").is_null()) answer.verdict.timing = said.at("timing").get<Timing>();
  unpack(said.at("requests"), answer.verdict.trace.requests);
  unpack(said.at("steps"), answer.verdict.trace.steps);
  unpack(said.at("numbers"), answer.numbers);
  return answer;
}

}  // namespace lab
}  // namespace metamarch
