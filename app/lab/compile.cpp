#include "app/lab/compile.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>

#include "app/lab/process.hpp"
#include "app/lab/source.hpp"
#include "base/text.hpp"
#include "io/write/output_file.hpp"
#include "metamarch/error.hpp"

namespace metamarch::lab {
namespace {

using emulator::kSourceName;

constexpr std::size_t kMostErrors = 5;
constexpr std::string_view kEntryName = "entry.cu";

/// Programs include these out of habit. What they would declare is there already.
constexpr std::array kEmptyHeaders{"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h",
                                   "device_launch_parameters.h"};

struct Unsupported {
  std::string_view word;  ///< With a star, any word that starts so.
  std::string_view what;
  std::string_view next{};  ///< For a word that may also name a variable: symbols that follow it.
};

constexpr auto kUnsupported = std::to_array<Unsupported>({
    {"<<<", "launches: the exercise launches your kernel"},
    {"main", "a main(): the exercise launches your kernel", "("},
    {"cudaM*", "the runtime API: the exercise allocates and copies"},
    {"cudaFree", "the runtime API: the exercise allocates and copies"},
    {"cudaDevice*", "the runtime API: the exercise launches and waits"},
    {"cudaTexture*", "textures"},
    {"cudaSurface*", "surfaces"},
    {"asm", "inline PTX"},
    {"__asm*", "inline PTX"},
    {"cooperative_groups", "cooperative groups"},
    {"cub", "CUB", ":/"},
    {"thrust", "Thrust", ":/"},
    {"curand*", "cuRAND"},
    {"nvcuda", "tensor cores"},
    {"cuda_fp*", "half precision"},
    {"cuda_bf16", "half precision"},
    {"__half*", "half precision"},
    {"malloc", "allocating memory in a kernel"},
    {"new", "allocating memory in a kernel"},
    {"clock", "clocks, since it keeps no GPU's time", "("},
    {"clock64", "clocks, since it keeps no GPU's time"},
});

std::vector<Finding> findUnsupported(const std::vector<Token>& tokens) {
  std::vector<Finding> findings;
  for (const Unsupported& feature : kUnsupported) {
    const std::string_view word = feature.word;
    const auto found =
        std::ranges::adjacent_find(tokens, [&](const Token& token, const Token& next) {
          if (word.ends_with('*')) return token.text.starts_with(word.substr(0, word.size() - 1));
          return token.text == word &&
                 (feature.next.empty() || feature.next.find(next.text) != std::string::npos);
        });
    if (found == tokens.end()) continue;
    const std::string message = "The emulator does not support " + std::string(feature.what) + '.';
    if (std::ranges::count(findings, message, &Finding::message) > 0) continue;
    findings.push_back({Finding::Kind::kCompile, found->line, message});
  }
  std::ranges::sort(findings, {}, &Finding::line);
  return findings;
}

/// Turns each `extern __shared__ T name[];` into `T (*const name) = DynamicShared();`, on the same
/// line. It is the one piece of CUDA's syntax in a kernel that no macro can stand for.
std::string rewriteDynamicShared(std::string_view source, std::string& name) {
  const std::vector<Token> tokens = codeTokens(source);
  std::string rewritten;
  const char* copied = source.data();
  const auto replace = [&](const Token& token, std::string_view with) {
    rewritten.append(copied, token.text.data()).append(with);
    copied = token.text.data() + token.text.size();
  };
  for (auto first = tokens.begin(); first != tokens.end(); ++first) {
    if (first->text != "extern") continue;
    const auto end = std::ranges::find(first, tokens.end(), ";", &Token::text);
    const auto open = std::ranges::find(first, end, "[", &Token::text);
    const auto shared = std::ranges::find(first, open, "__shared__", &Token::text);
    if (end == tokens.end() || open == end || shared + 1 >= open - 1 || open[1].text != "]")
      continue;
    name = open[-1].text;
    replace(*first, "");
    replace(*shared, "");
    replace(open[-1], "(*const " + name);
    replace(open[0], "");
    replace(open[1], ")");
    replace(*end, " = metamarch::emulator::DynamicShared();");
    first = end;
  }
  return rewritten.append(copied, source.data() + source.size());
}

/// The learner's text with its own line numbers, and then whatever else the exercise needs.
std::string frame(const Submission& submission, std::string_view source) {
  const bool plays = submission.exercise->shows == Exercise::Shows::kDensity;
  std::string text = "#line 1 \"" + std::string(kSourceName) + "\"\n";
  text.append(source).append("\n\n#line 1 \"").append(kEntryName).append("\"\n");
  return text.append(plays ? labFile("sample_density.cu") : "");
}

/// Unlike writeFile it does not wait for the disk, since only the compiler reads these.
void writeScratch(const std::string& name, std::string_view text) {
  io::OutputFile file(std::filesystem::absolute(name));
  file.write(text);
  file.commit();
}

std::string newFileStem() {
  static std::atomic<int> files = 0;
  return "./build" + std::to_string(++files);
}

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
}

/// Takes "kernel.cu:7:3: error: ..." from g++, "kernel.cu(7): error: ..." from nvcc, and
/// "kernel.cu:7: undefined reference ..." from the linker.
std::vector<Finding> readErrors(const std::string& output) {
  std::vector<Finding> errors;
  int line = 0;  // An error inside a template follows the line that asked for the template.
  for (const std::string& row : split(output, '\n')) {
    if (row.starts_with(' ')) continue;  // A quotation of the source.
    if (const std::size_t file = row.find(kSourceName); file != std::string::npos) {
      line = std::atoi(row.c_str() + std::min(file + kSourceName.size() + 1, row.size()));
    }
    if (row.starts_with(kEntryName)) line = 0;
    const std::size_t error = row.find("error: "), undefined = row.find("undefined reference");
    if (line == 0 || (error == std::string::npos && undefined == std::string::npos)) continue;
    if (row.starts_with("collect2")) continue;
    std::string message = row.substr(error != std::string::npos ? error + 7 : undefined);
    message.resize(std::min(message.find(" [-"), message.size()));
    replaceAll(message, "metamarch::emulator::api::", "");
    replaceAll(message, "metamarch::emulator::", "");
    if (message.starts_with("'__") && message.find("was not declared") != std::string::npos) {
      message += " (it is misspelt, or the emulator does not support it)";
    }
    replaceAll(message, "No such file or directory", "the emulator does not have this header");
    if (errors.size() < kMostErrors && (errors.empty() || errors.back().line != line)) {
      errors.push_back({Finding::Kind::kCompile, line, message});
    }
  }
  return errors;
}

/// For a file that is sound in itself as far as the compiler got, but is not what was asked for.
Finding explainEntry(const Submission& submission) {
  std::vector<int> open;
  for (const Token& token : codeTokens(submission.source)) {
    if (token.text == "{") open.push_back(token.line);
    if (token.text == "}" && !open.empty()) open.pop_back();
  }
  if (!open.empty()) return {Finding::Kind::kCompile, open.back(), "This { is never closed."};
  return {Finding::Kind::kCompile, submission.kernelLine(),
          "The file must define " + submission.exercise->declaration() + '.'};
}

std::vector<Finding> checkSharedSize(const emulator::Module& module, const Submission& submission) {
  std::size_t bytes = 0;
  for (const emulator::Variable& variable : module.sharedVariables()) bytes += variable.bytes;
  if (bytes <= emulator::kMostSharedBytes) return {};
  const std::vector<Token> tokens = codeTokens(submission.source);
  const auto first = std::ranges::find(tokens, "__shared__", &Token::text);
  return {{Finding::Kind::kCompile, first != tokens.end() ? first->line : 0,
           "The file declares " + showCount(bytes) + " bytes of shared memory, and a block may " +
               "declare " + showCount(emulator::kMostSharedBytes) + " at most."}};
}

ToolResult runNeededTool(std::vector<std::string> arguments, const std::string& package) {
  const std::string name = arguments[0];
  std::optional<ToolResult> result = runTool(std::move(arguments));
  if (result) return std::move(*result);
  throw Error(Error::Kind::kIo, "the lab needs " + name + ", which is not installed: get the " +
                                    "package " + package + " (sudo apt install " + package + ')');
}

}  // namespace

EmulatorBuild compileForEmulator(const Submission& submission, bool optimise) {
  const Exercise& exercise = *submission.exercise;
  EmulatorBuild build{findUnsupported(codeTokens(submission.source))};
  if (!build.errors.empty()) return build;
  for (const char* name : {"runtime.hpp", "device.cuh", "tracing.cuh"})
    writeScratch(name, labFile(name));
  // In a folder of their own, since nvcc would take them for the real ones.
  std::filesystem::create_directory("empty");
  for (const char* name : kEmptyHeaders) writeScratch(std::string("empty/") + name, "");
  const std::string stem = newFileStem();
  writeScratch(stem + ".cpp", "#include \"tracing.cuh\"\n" +
                                  frame(submission, rewriteDynamicShared(submission.source,
                                                                         build.dynamic_shared)) +
                                  "METAMARCH_ENTRY(" + std::string(exercise.kernel) + ", " +
                                  std::string(exercise.parameters) + ")\n");

  // A variable that was never set holds a huge number, and so cannot give a right answer by luck.
  std::vector<std::string> command = split(
      "g++ -std=c++20 -g1 -pipe -Iempty -fPIC -shared -nostdlib -U_FORTIFY_SOURCE "
      "-fsanitize=thread,bounds,integer-divide-by-zero -fsanitize-coverage=trace-pc "
      "-ftrivial-auto-var-init=pattern -fstack-clash-protection -fno-stack-protector "
      "-fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-gnu-unique -fno-builtin-printf "
      "-fno-strict-aliasing -fwrapv -fno-math-errno -ftrack-macro-expansion=0 -fmax-errors=20 "
      "-Werror=return-type -Werror=vla "
      "-Wl,-Bsymbolic,--no-undefined,--wrap=printf,--wrap=memcpy,--wrap=memset,--wrap=__assert_"
      "fail",
      ' ');
  command.insert(command.end(), {optimise ? "-O2" : "-O0", stem + ".cpp", "-o", stem + ".so",
                                 "-lstdc++", "-lm", "-lc", "-lgcc"});
  const ToolResult compiled = runNeededTool(command, "g++");
  if (!compiled.succeeded) {
    build.errors = readErrors(compiled.output);
    if (!build.errors.empty()) return build;
    const bool at_entry = compiled.output.find(kEntryName) != std::string::npos;
    build.errors = {at_entry ? explainEntry(submission)
                             : Finding{Finding::Kind::kCompile, 0,
                                       "g++ failed: " + compiled.output.substr(0, 500)}};
    return build;
  }

  const ToolResult listing = runNeededTool(
      {"readelf", "--wide", "--demangle", "--syms", "--debug-dump=decodedline", stem + ".so"},
      "binutils");
  build.errors = checkSharedSize(build.module.emplace(stem + ".so", listing.output), submission);
  if (!build.errors.empty()) build.module.reset();
  return build;
}

void addNvccToPath() {
  const char* path = std::getenv("PATH");
  const std::string folders = path != nullptr ? path : "/usr/bin:/bin";
  setenv("PATH", (folders + METAMARCH_NVCC_FOLDERS).c_str(), 1);
}

GpuBuild compileForGpu(const Submission& submission, int architecture) {
  const std::string stem = newFileStem();
  // Free play's function may leave out __device__, since an earlier declaration can give it.
  const bool plays = submission.exercise->shows == Exercise::Shows::kDensity;
  writeScratch(stem + ".cu",
               "#include <cassert>\n#include <cfloat>\n#include <cstdint>\n#include <cstdio>\n" +
                   (plays ? submission.exercise->declaration() + ";\n" : "") +
                   frame(submission, submission.source));
  const ToolResult compiled = runNeededTool(
      {"nvcc", "-std=c++20", "-cubin", "-lineinfo", "--expt-relaxed-constexpr",
       "-arch=sm_" + std::to_string(architecture), stem + ".cu", "-o", stem + ".cubin"},
      "nvidia-cuda-toolkit");
  if (compiled.succeeded) {
    std::ifstream file(stem + ".cubin", std::ios::binary);
    std::string dynamic_shared;
    rewriteDynamicShared(submission.source, dynamic_shared);
    return {{}, {std::istreambuf_iterator<char>(file), {}}, !dynamic_shared.empty()};
  }
  GpuBuild build{readErrors(compiled.output)};
  if (build.errors.empty()) {
    throw Error(Error::Kind::kDevice,
                "nvcc failed: " + compiled.output.substr(0, compiled.output.find('\n')));
  }
  for (Finding& error : build.errors) error.message.insert(0, "nvcc: ");
  return build;
}

}  // namespace metamarch::lab
