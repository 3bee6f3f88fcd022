#include "app/emulator/tracer.hpp"

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <utility>

#include "base/text.hpp"

namespace metamarch::emulator {
namespace {

using enum Finding::Kind;

/// Round each array, so that an index must be wrong by millions to land in another.
constexpr std::size_t kArrayMargin = 64 << 20;
constexpr std::size_t kSignalStackBytes = 256 << 10;
constexpr std::size_t kMostOutput = 16 << 10;
/// A thread that spins, waiting for another of its block, must let that one run.
constexpr std::uint64_t kStepsInTurn = 1 << 16;
/// Some hundred times what the slowest honest answer to an exercise takes.
constexpr std::uint64_t kMostBlockSteps = 1 << 25;
constexpr int kDeepestCall = 400;

constexpr timespec kTick{0, 400'000'000};

thread_local Tracer* the_tracer = nullptr;

/// The instruction that a signal interrupted.
const char* interruptedCode(const void* context) {
  const mcontext_t& registers = static_cast<const ucontext_t*>(context)->uc_mcontext;
#ifdef __aarch64__
  return std::bit_cast<const char*>(registers.pc);
#else
  return std::bit_cast<const char*>(registers.gregs[REG_RIP]);
#endif
}

double threadSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

std::string hexadecimal(std::uintptr_t number) {
  std::array<char, 24> digits{};
  std::snprintf(digits.data(), digits.size(), "0x%llx", static_cast<unsigned long long>(number));
  return digits.data();
}

}  // namespace

Tracer::Tracer() : signal_stack_(kSignalStackBytes, 0) {
  the_tracer = this;
  const stack_t stack{.ss_sp = signal_stack_.data(), .ss_flags = 0, .ss_size = kSignalStackBytes};
  sigaltstack(&stack, &old_signal_stack_);
  struct sigaction action {};
  action.sa_sigaction = onSignal;
  // The handler may leave by a change of fibre, so its signal must not stay blocked.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM}) {
    sigaction(signal, &action, nullptr);
  }
  const itimerspec ticks{kTick, kTick};
  timer_create(CLOCK_THREAD_CPUTIME_ID, nullptr, &ticker_);
  timer_settime(ticker_, 0, &ticks, nullptr);
}

Tracer::~Tracer() {
  timer_delete(ticker_);
  sigaltstack(&old_signal_stack_, nullptr);
  the_tracer = nullptr;
}

void Tracer::onSignal(int signal, siginfo_t* /*info*/, void* context) {
  Tracer* self = the_tracer;
  const bool in_kernel = self != nullptr && self->inThread();
  if (signal == SIGALRM) {
    // An empty loop, such as `while (true) {}`, has no basic block to report. It shows as a tick of
    // the clock with no step since the last.
    if (!in_kernel || std::exchange(self->steps_at_tick_, self->steps_) != self->steps_) return;
  } else if (!in_kernel) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  const Module& module = *self->module_;
  const char* code = interruptedCode(context);
  const int line =
      module.lineOf(module.holdsConstant(code) ? module.offsetOf(code + 1) : self->last_code_);
  self->report(signal == SIGALRM ? kTimeout : kCrash, line, 0, [&]() -> std::string {
    if (signal == SIGALRM) return "is stuck in an empty loop, which never ends.";
    return std::string("crashes at or just after this line (") + strsignal(signal) + ")." +
           (signal == SIGSEGV ? " Its local arrays may be too large: the emulator allows 200 KiB."
                              : "");
  });
  self->halt();
}

void* Tracer::allocate(const Array& array) {
  buffers_.push_back({array, Pages(array.count * array.element_bytes, kArrayMargin)});
  return buffers_.back().pages.data();
}

void Tracer::addRegion(Array array, char* start, std::size_t bytes) {
  if (array.count == 0) array.count = static_cast<std::int64_t>((bytes + 3) / 4);
  trace_.arrays.push_back(std::move(array));
  regions_.push_back({start, bytes});
  if (watch_ == Watch::kAll) regions_.back().words.resize((bytes + 3) / 4);
}

void Tracer::mapMemory(const Array& dynamic_shared) {
  regions_.clear();
  for (const Buffer& buffer : buffers_) {
    addRegion(buffer.array, buffer.pages.data(), buffer.array.count * buffer.array.element_bytes);
  }
  for (const Variable& variable : module_->sharedVariables()) {
    addRegion({.name = variable.name, .shared = true}, variable.address, variable.bytes);
  }
  addRegion(dynamic_shared, module_->dynamicShared(),
            dynamic_shared.count * dynamic_shared.element_bytes);
  for (const Variable& variable : module_->globalVariables()) {
    addRegion({.name = variable.name}, variable.address, variable.bytes);
  }
}

std::vector<Finding> Tracer::run(const Module& module, Dim grid, Dim block,
                                 const Array& dynamic_shared, const void* arguments, Watch watch) {
  module_ = &module;
  watch_ = watch;
  lockstep_.reset();
  trace_ = {};
  trace_.grid = grid;
  trace_.block = block;
  log_ = suspects_ = {};
  deadlock_.reset();
  output_.clear();
  mapMemory(dynamic_shared);
  if (watch_ == Watch::kAll) lockstep_.emplace(module, trace_);
  races_.beginLaunch();
  started_ = threadSeconds();

  module.attach(this);
  launch(grid, block, module.entry(), arguments);
  module.attach(nullptr);

  std::vector<Finding> findings = log_.findings(trace_);
  if (deadlock_) findings.insert(findings.begin(), *deadlock_);
  return findings;
}

Touch Tracer::lastChange(const void* address) const {
  const char* byte = static_cast<const char*>(address);
  const auto region = std::ranges::find_if(regions_, [&](auto& r) { return r.holds(byte, 1); });
  const History& history = region->words.at((byte - region->start) / 4);
  return std::max({history.write, history.atomics[0], history.atomics[1]},
                  [](const Touch& a, const Touch& b) { return a.time < b.time; });
}

// ---- Memory

void Tracer::access(const void* address, std::size_t bytes, Access access, const void* code) {
  const char* first = static_cast<const char*>(address);
  if (first >= stack() && first + bytes <= stack() + kStackBytes) return;
  const std::uint32_t offset = module_->offsetOf(code);
  const auto region =
      std::ranges::find_if(regions_, [&](const Region& r) { return r.holds(first, bytes); });
  if (region == regions_.end()) {
    if (access == Access::kRead && module_->holdsConstant(first)) return;
    strayAccess(first, bytes, access, offset);
  }
  const int number = static_cast<int>(region - regions_.begin());
  if (reinterpret_cast<std::uintptr_t>(address) % bytes != 0) {
    report(kCrash, module_->lineOf(offset), number, [&] {
      return std::string(nameAccess(access)) + ' ' + std::to_string(bytes) + " bytes at " +
             nameElement(trace_.arrays[number], first - region->start) +
             ", which is misaligned: a GPU needs the address to be a multiple of the size.";
    });
    drop();
  }
  if (watch_ == Watch::kAll) follow(number, first - region->start, bytes, access, offset);
}

void Tracer::follow(int number, std::size_t offset, std::size_t bytes, Access access,
                    std::uint32_t code) {
  Region& region = regions_[number];
  // The file's own tables are taken to be __constant__, which is not read by way of sectors.
  if (number < std::ssize(buffers_) || trace_.arrays[number].shared) {
    record(number, static_cast<std::int64_t>(offset), bytes, access, code);
  }
  for (std::size_t at = offset; at < offset + bytes; at += 4) {
    History& history = region.words[at / 4];
    if (trace_.arrays[number].shared && access != Access::kWrite && history.write.time == 0) {
      suspects_.add(
          {kWrongResult, module_->lineOf(code), number}, blockNumber(), threadNumber(), [&] {
            return std::string(nameAccess(access)) + ' ' + nameElement(trace_.arrays[number], at) +
                   " before any thread has written it. Shared memory starts out holding anything.";
          });
    }
    const auto mask =
        static_cast<std::uint8_t>(((1 << std::min<std::size_t>(bytes, 4)) - 1) << at % 4);
    const Touch touch{0,    code,  blockNumber(), static_cast<std::int16_t>(threadNumber()),
                      mask, access};
    const Touch rival = races_.add(history, touch);
    if (rival.time == 0) continue;
    if (access == Access::kWrite && rival.access == Access::kWrite) {
      Overwrite& overwrite = overwrites_.emplace_back(Overwrite{number, at, touch, rival, 0});
      std::memcpy(&overwrite.old_word, region.start + at, std::popcount(mask));
    } else {
      reportRace(number, at, touch, rival);
    }
  }
}

void Tracer::record(int region, std::int64_t offset, std::size_t bytes, Access access,
                    std::uint32_t code) {
  if (!lockstep_) return;
  lockstep_->record(threadNumber(),
                    {code, static_cast<std::int32_t>(offset), static_cast<std::int16_t>(region),
                     static_cast<std::uint16_t>(depths_[threadNumber()]),
                     static_cast<std::uint8_t>(bytes), access});
}

void Tracer::settleOverwrites() {
  for (const Overwrite& write : overwrites_) {
    const char* word = regions_[write.region].start + write.offset;
    if (std::memcmp(word, &write.old_word, std::popcount(write.touch.bytes)) != 0) {
      reportRace(write.region, write.offset, write.touch, write.rival);
    }
  }
  overwrites_.clear();
}

void Tracer::reportRace(int region, std::size_t offset, const Touch& touch, const Touch& rival) {
  // It is told from the side that uses the value, which is where a missing barrier belongs.
  const bool swap = rival.access == Access::kRead ||
                    (touch.access == Access::kWrite && rival.access != Access::kWrite);
  const Touch &one = swap ? rival : touch, &other = swap ? touch : rival;
  const int line = module_->lineOf(one.code), other_line = module_->lineOf(other.code);
  log_.add({kRace, line, other_line}, one.block, one.thread, [&] {
    const bool same_warp = one.thread / kLanes == other.thread / kLanes;
    // As in `total += x`, where the other thread has read the word as well as written it.
    const auto is_others = [&](const Touch& read) {
      return read.time != 0 && read.block == other.block && read.thread == other.thread &&
             module_->lineOf(read.code) == line;
    };
    const bool both_change =
        one.access == other.access ||
        (line == other_line && !swap &&
         std::ranges::any_of(regions_[region].words[offset / 4].reads, is_others));
    const char* advice =
        both_change ? "One undoes the other: give each thread its own element, or use an atomic."
        : one.block != other.block ? "Blocks run in any order, and no barrier spans them."
        : same_warp ? "Either may come first, even in one warp: no barrier lies between them."
                    : "Either may come first: no barrier lies between them.";
    return std::string(nameAccess(one.access)) + ' ' +
           nameElement(trace_.arrays[region], static_cast<std::int64_t>(offset)) + ", which " +
           nameThread(trace_, other.block, other.thread) + ' ' + nameAccess(other.access) +
           (other_line == line ? " on the same line" : " on line " + std::to_string(other_line)) +
           ". " + advice;
  });
}

void Tracer::strayAccess(const char* address, std::size_t bytes, Access access,
                         std::uint32_t code) {
  // The array that it was meant for is the nearest. An unsigned index that went below 0 has
  // wrapped round to about 2^32, and is nearest when taken back.
  const auto number = reinterpret_cast<std::intptr_t>(address);
  int nearest = 0;
  std::int64_t offset = 0, least = INT64_MAX;
  for (int i = 0; i < std::ssize(regions_); ++i) {
    const std::int64_t wrap = std::int64_t{trace_.arrays[i].element_bytes} << 32;
    for (const std::int64_t back : {std::int64_t{0}, wrap}) {
      // Unsigned, since a wild pointer may be anything.
      const auto from =
          static_cast<std::int64_t>(static_cast<std::uint64_t>(number) - back -
                                    reinterpret_cast<std::uintptr_t>(regions_[i].start));
      const std::int64_t away =
          from < 0 ? -(from + 1) : from - static_cast<std::int64_t>(regions_[i].bytes);
      if (away < least && (back == 0 || away < std::int64_t{kArrayMargin})) {
        nearest = i, offset = from, least = away;
      }
    }
  }

  const int line = module_->lineOf(code);
  const std::string verb = nameAccess(access);
  const Array& array = trace_.arrays[nearest];
  if (least < std::int64_t{kArrayMargin}) {
    record(nearest, offset, bytes, access, code);
    report(kOutOfBounds, line, 0, [&] {
      const auto last = offset < 0 ? offset : offset + static_cast<std::int64_t>(bytes) - 1;
      return verb + ' ' + nameElement(array, last) + ", but " + array.name + " has " +
             (array.count == 0   ? "no memory in this launch"
              : array.count == 1 ? "one element"
                                 : showCount(array.count) + " elements, numbered from 0") +
             '.';
    });
  } else if (least >> 34 == 0) {  // As far as an int can index.
    report(kOutOfBounds, line, 0,
           [&] { return verb + " far outside every array: the index is wrong by millions."; });
  } else {
    report(kCrash, line, 0, [&] {
      return verb + (number == 0
                         ? " through a null pointer."
                         : " through a wild pointer, at address " + hexadecimal(number) + '.');
    });
  }
  drop();
}

void Tracer::badIndex(int line, long long index, const char* type) {
  report(kOutOfBounds, line, 1, [&] {
    return "uses the index " + std::to_string(index) + " in an array of type " + type + '.';
  });
  drop();
}

// ---- Control

void Tracer::step(const void* code) {
  last_code_ = module_->offsetOf(code);
  if (lockstep_) {
    settleOverwrites();
    lockstep_->record(
        threadNumber(),
        {.code = last_code_, .depth = static_cast<std::uint16_t>(depths_[threadNumber()])});
  }
  ++block_steps_;
  if (++steps_ % kStepsInTurn != 0) return;
  checkTime();
  yield();
}

void Tracer::checkTime() {
  const bool endless = block_steps_ > kMostBlockSteps;
  if (!endless && (watch_ == Watch::kBounds || threadSeconds() - started_ < kMostSeconds)) return;
  report(kTimeout, module_->lineOf(last_code_), 0, [&] {
    return endless ? "was still in this loop after its block had taken " +
                         showCount(kMostBlockSteps) + " steps. Does the loop ever end?"
                   : "was here when the launch was stopped, after " + std::to_string(kMostSeconds) +
                         " seconds in the emulator.";
  });
  halt();
}

void Tracer::call(int change) {
  if ((depths_[threadNumber()] += change) <= kDeepestCall) return;
  crash(module_->lineOf(last_code_), "recurses until its stack is full");
}

void Tracer::crash(int line, const char* deed) {
  report(kCrash, line, 0, [&] { return std::string(deed) + '.'; });
  drop();
}

void Tracer::print(const char* format, std::va_list arguments) {
  if (output_.size() > kMostOutput) return;
  std::array<char, 1024> words{};
  std::vsnprintf(words.data(), words.size(), format, arguments);
  output_ += words.data();
  if (output_.size() > kMostOutput) output_ += "\n(The rest is left out.)\n";
}

void Tracer::exchange(Exchange& exchange) {
  const int lane = threadNumber() % kLanes;
  if ((exchange.mask >> lane & 1) == 0) {
    report(kBarrier, exchange.line, 0, [&] {
      return "gives the mask " + hexadecimal(exchange.mask) + ", which leaves out its own lane, " +
             std::to_string(lane) + ". Every lane that takes part must be in the mask.";
    });
    drop();
  }
  Scheduler::exchange(exchange);
  if (exchange.source < 0 || (exchange.present >> exchange.source & 1) != 0) return;
  suspects_.add({kWrongResult, exchange.line, -1}, blockNumber(), threadNumber(), [&] {
    return "shuffles from lane " + std::to_string(exchange.source) +
           ", which has ended or is not in the mask. The value that it gets is undefined.";
  });
}

void Tracer::blockBegins() {
  block_steps_ = 0;
  depths_.assign(threads().size(), 0);
  races_.beginBlock(watch_ == Watch::kAll ? static_cast<int>(threads().size()) : 0);
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    if (!trace_.arrays[i].shared) continue;
    // As a float this is NaN, so a value that nobody wrote cannot pass for a right one.
    std::memset(regions_[i].start, 0xff, regions_[i].bytes);
    std::ranges::fill(regions_[i].words, History());
  }
}

void Tracer::blockEnds() {
  if (lockstep_) lockstep_->play(blockNumber());
}

void Tracer::barrierOpens() {
  races_.barrier();
  blockEnds();
}

void Tracer::lanesMeet(int warp, unsigned lanes) {
  // Of all the exchanges, CUDA lets only __syncwarp put accesses to memory in order.
  const Exchange::Kind kind = threads()[warp * kLanes + std::countr_zero(lanes)].exchange->kind;
  if (kind == Exchange::Kind::kSync && watch_ == Watch::kAll) races_.syncWarp(warp, lanes);
  if (kind == Exchange::Kind::kShuffle || kind == Exchange::Kind::kVote) ++trace_.shuffles;
}

void Tracer::stuck() {
  // Lanes that wait for their warp hold up any barrier too, so they are the cause.
  auto first = std::ranges::find(threads(), State::kInExchange, &Thread::state);
  const bool in_warp = first != threads().end();
  if (!in_warp) first = std::ranges::find(threads(), State::kAtBarrier, &Thread::state);
  const int warp = static_cast<int>(first - threads().begin()) / kLanes;

  std::vector<int> here;
  std::map<int, std::vector<int>> elsewhere;  // By line, and at 0 those that have ended.
  for (int t = 0; t < std::ssize(threads()); ++t) {
    const Thread& thread = threads()[t];
    const bool awaited =
        !in_warp || (t / kLanes == warp && (first->exchange->mask >> t % kLanes & 1) != 0 &&
                     thread.state != State::kEnded);
    if (!awaited || thread.state == State::kDropped) continue;
    const bool with_first = thread.state == first->state && thread.line == first->line;
    (with_first ? here : elsewhere[thread.state == State::kEnded ? 0 : thread.line]).push_back(t);
  }

  std::string message = "In block " + nameIndex(trace_.grid, blockNumber()) + ", " +
                        nameThreads(trace_.block, here) + " reached this " +
                        (in_warp ? "warp function" : "barrier");
  const char* joint = ", but ";
  for (const auto& [line, others] : elsewhere) {
    message += std::exchange(joint, ", and ") + nameThreads(trace_.block, others) +
               (line == 0 ? " ended without it" : " stopped at line " + std::to_string(line));
  }
  message += in_warp ? ". Every lane in the mask must call it, with the same mask."
                     : ". Every thread of a block must reach the same __syncthreads().";
  deadlock_ = Finding{kBarrier, first->line, message};
}

}  // namespace metamarch::emulator
