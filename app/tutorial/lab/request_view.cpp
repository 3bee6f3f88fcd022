// One request of one warp: which sectors of global memory it moves, or which banks it waits for.
#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/lab/trace_view.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/test_report.hpp"
#include "base/text.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;
using emulator::kBanks;
using emulator::kLanes;
using emulator::kSectorBytes;

constexpr float kTargetsTop = 84;

bool isActive(const emulator::Request& request, int lane) {
  return (request.lanes >> lane & 1) != 0;
}

Rect stripOf(const Canvas& canvas, float y, float height) {
  return {60, y, canvas.width() - 72, height};
}

/// Draws the lanes, and a line from each that is active to target(lane).
template <class Target>
void linkLanes(Canvas& canvas, const emulator::Request& request, const emulator::Array& array,
               Target target) {
  canvas.label({52, 29}, "lanes", kMuted, Align::kRight);
  for (int lane = 0; lane < kLanes; ++lane) {
    const Rect tile = stripOf(canvas, 22, 14).cell(lane, kLanes).shrunk(0.5F);
    const ImU32 color = isOutside(request, lane, array) ? kError : kAccent;
    canvas.box(tile, isActive(request, lane) ? tint(color, 0.55F) : kControl);
    if (lane % 8 == 0 || lane == kLanes - 1)
      canvas.label({tile.centre().x, 13}, std::to_string(lane), kMuted);
    if (isActive(request, lane)) canvas.line(tile.at(0.5F, 1), target(lane), tint(color, 0.75F));
  }
}

std::string drawSectors(const emulator::Request& request, const emulator::Array& array) {
  std::set<int> words, sector_set;
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int at = 0; isActive(request, lane) && at < request.bytes; at += 4) {
      words.insert((request.offsets[lane] >> 2) + at / 4);
    }
  }
  constexpr int kWords = kSectorBytes / 4;
  for (const int word : words) sector_set.insert(word >> 3);
  const std::vector<int> sectors(sector_set.begin(), sector_set.end());

  Canvas canvas("lab/sectors", kTargetsTop + 34);
  const auto cell_of = [&](int word) {
    const auto place = std::ranges::lower_bound(sectors, word >> 3) - sectors.begin();
    const int places = std::max<int>(sectors.size(), 4);
    return stripOf(canvas, kTargetsTop, 26)
        .cell(static_cast<int>(place), places)
        .shrunk(places > 16 ? 1 : 3)
        .cell(word & (kWords - 1), kWords);
  };
  canvas.label({52, kTargetsTop + 13}, "sectors", kMuted, Align::kRight);
  for (const int sector : sectors) {
    for (int word = sector * kWords; word < (sector + 1) * kWords; ++word) {
      const bool inside = word >= 0 && 4 * std::int64_t{word} < array.count * array.element_bytes;
      const ImU32 color = !words.contains(word) ? tint(kWarning, 0.25F) : inside ? kGood : kError;
      Rect cell = cell_of(word);
      cell.width -= cell.width > 5 ? 1 : 0;
      canvas.box(cell, color, 0);
    }
  }
  linkLanes(canvas, request, array,
            [&](int lane) { return cell_of(request.offsets[lane] >> 2).at(0.5F, 0); });
  return showAmount(request.cost, "sector") + ": " + showCount(kSectorBytes * sectors.size()) +
         " bytes are moved, and " + showCount(4 * words.size()) + " of them are wanted." +
         (words.size() < kWords * sectors.size() ? " The dark parts are wasted." : "");
}

std::string drawBanks(const emulator::Request& request, const emulator::Array& array) {
  std::array<std::set<int>, kBanks> words;
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int at = 0; isActive(request, lane) && at < request.bytes; at += 4) {
      const int word = (request.offsets[lane] >> 2) + at / 4;
      words[word & (kBanks - 1)].insert(word);
    }
  }
  const auto deepest = static_cast<float>(std::ranges::max(words, {}, &std::set<int>::size).size());
  const float height = std::min(std::floor(96 / deepest), 20.0F);

  Canvas canvas("lab/banks", kTargetsTop + deepest * height + 10);
  const auto top_of = [&](int bank) {
    return stripOf(canvas, kTargetsTop, height).cell(bank, kBanks);
  };
  canvas.label({52, kTargetsTop + 9}, "banks", kMuted, Align::kRight);
  for (int bank = 0; bank < kBanks; ++bank) {
    const Rect top = top_of(bank);
    canvas.box({top.x, top.y, top.width - 1, deepest * height - 1}, kControl, 0);
    for (std::size_t pass = 0; pass < words[bank].size(); ++pass) {
      canvas.box({top.x, top.y + pass * height, top.width - 1, height - 1},
                 pass > 0 && request.cost > 0 ? kWarning : kGood, 0);
    }
  }
  linkLanes(canvas, request, array, [&](int lane) {
    return top_of(request.offsets[lane] >> 2 & (kBanks - 1)).at(0.5F, 0);
  });
  if (request.cost == 0) return "No bank conflict: no lane waits for another's bank.";
  return showAmount(request.cost, "bank conflict") + ": a bank serves its words one after another.";
}

}  // namespace

bool isOutside(const emulator::Request& request, int lane, const emulator::Array& array) {
  const std::int64_t offset = request.offsets[lane];
  return isActive(request, lane) &&
         (offset < 0 || offset + request.bytes > array.count * array.element_bytes);
}

void drawRequest(const emulator::Request& request, const emulator::Array& array) {
  const std::string caption =
      array.shared ? drawBanks(request, array) : drawSectors(request, array);
  drawCaption(caption);
  ui::reportText("lab/request/cost", caption);
}

}  // namespace metamarch::tutorial
