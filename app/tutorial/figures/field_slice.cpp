#include "app/tutorial/figures/field_slice.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "app/tutorial/widgets.hpp"
#include "app/ui/test_report.hpp"
#include "core/case_table.hpp"
#include "cuda/tutorial/launch.hpp"
#include "plan/pose.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;

constexpr int kMostSamples = 64;  // It is sampled on every frame, and more could not be told apart.
constexpr ImU32 kActiveColor = kWarning;

/// Where the first solid element is, as a share of the grid's depth. A slice there is seldom empty.
float depthOfASolid(const SampledScene& sampled) {
  for (const Element& element : sampled.scene.elements) {
    if (element.hidden || element.strength <= 0) continue;
    const auto& z_row = sampled.grid.transform[2];
    const double z = (positionAt(element, sampled.options.time)[2] - z_row[3]) / z_row[2];
    return static_cast<float>(std::clamp(z / (sampled.grid.dims[2] - 1), 0.0, 1.0));
  }
  return 0.5F;
}

}  // namespace

int FieldSlice::Layer::trianglesAt(int cell) const {
  return hasBit(active, cell) ? cellCase(caseOf(lower, upper, cell)).triangle_count : 0;
}

void FieldSlice::update(const Scene& scene, const MeshOptions& options, int samples) {
  const bool stay = still_ && sampled_;
  SampledScene next(stay ? sampled_->scene : scene, stay ? sampled_->options : options,
                    std::min(samples, kMostSamples));
  if (!slid_) depth_ = depthOfASolid(next);
  const int z = static_cast<int>(std::lround(depth_ * (next.lattice.dims.z - 2)));
  const auto key = [](const SampledScene& s) { return std::tie(s.options, s.scene); };
  if (sampled_ && z == z_ && key(next) == key(*sampled_)) return;
  sampled_ = std::move(next);
  z_ = z;
  sample();
}

void FieldSlice::sample() {
  const Int3 dims = sampled_->lattice.dims;
  for (int side = 0; side < 2; ++side) {
    values_[side].clear();
    for (int y = 0; y < dims.y; ++y) {
      const std::vector<float> row = sampled_->row(y, z_ + side);
      values_[side].insert(values_[side].end(), row.begin(), row.end());
    }
  }
  const int across = blocksFor(dims.x - 1, kBrickCells), up = blocksFor(dims.y - 1, kBrickCells);
  brick_x_ = std::min(brick_x_, across - 1), brick_y_ = std::min(brick_y_, up - 1);
  int most = countBits(layerOf(brick_x_, brick_y_).active);
  if (picked_ || most >= 6) return;
  for (int brick = 0; brick < across * up; ++brick) {
    const int active = countBits(layerOf(brick % across, brick / across).active);
    if (active > most) most = active, brick_x_ = brick % across, brick_y_ = brick / across;
  }
}

FieldSlice::Layer FieldSlice::layerOf(int brick_x, int brick_y) const {
  const Lattice& lattice = sampled_->lattice;
  const Int3 first = lattice.firstSample({brick_x, brick_y, z_ / kBrickCells});
  Layer layer;
  for (int bit = 0; bit < 64; ++bit) {
    const int x = first.x + bit % 8, y = first.y + bit / 8;
    if (!lattice.hasSample({x, y, z_})) continue;
    layer.lower |= Bits{sampled_->isInside(values_[0][y * lattice.dims.x + x])} << bit;
    layer.upper |= Bits{sampled_->isInside(values_[1][y * lattice.dims.x + x])} << bit;
  }
  layer.active = findCrossings(lattice, first, z_ % kBrickCells, layer.lower, layer.upper).cells;
  return layer;
}

std::array<int, kBrickCells> FieldSlice::rowCounts() const {
  const Layer layer = layerOf(brick_x_, brick_y_);
  std::array<int, kBrickCells> counts{};
  for (int cell = 0; cell < 8 * kBrickCells; ++cell) {
    counts[kBrickCells - 1 - cell / 8] += layer.trianglesAt(cell);
  }
  return counts;
}

void FieldSlice::drawField(Canvas& canvas, Rect area) {
  const Int3 dims = sampled_->lattice.dims;
  const float size = area.width / std::max(dims.x, dims.y);
  const ImVec2 origin{area.centre().x - size * (dims.x - 1) / 2,
                      area.centre().y + size * (dims.y - 1) / 2};
  // The square whose lower left corner is a sample. y is up, as in the viewer.
  const auto square = [&](float x, float y, float across, float up) {
    return Rect{origin.x + size * x, origin.y - size * (y + up), size * across, size * up};
  };
  const float level = std::max(std::abs(sampled_->level.field_value), 1e-6F);
  for (int i = 0; i < dims.x * dims.y; ++i) {
    const int x = i % dims.x, y = i / dims.x;
    const float share = std::clamp(values_[0][i] / level, -1.0F, 1.0F);
    const ImU32 color = sampled_->isInside(values_[0][i]) ? tint(kDeviceColor, 0.7F)
                        : share < 0                       ? tint(kError, -0.5F * share)
                                    : tint(kAccentFill, 0.06F + 0.7F * share * share);
    canvas.box(square(x - 0.5F, y - 0.5F, 1, 1), color, 0);
  }
  Rect chosen{};
  for (int y = 0; y < dims.y - 1; y += kBrickCells) {
    for (int x = 0; x < dims.x - 1; x += kBrickCells) {
      const Rect brick = square(x, y, std::min(kBrickCells, dims.x - 1 - x),
                                std::min(kBrickCells, dims.y - 1 - y));
      const Bits active = layerOf(x / kBrickCells, y / kBrickCells).active;
      canvas.frame(brick, ui::rgb(0xffffff, active != 0 ? 60 : 16), 1, 0);
      for (Bits cells = active; cells != 0; cells &= cells - 1) {
        const int column = x + lowestBit(cells) % 8, row = y + lowestBit(cells) / 8;
        canvas.box(square(column, row, 1, 1).shrunk(size / 5), kActiveColor, 0);
      }
      if (canvas.clicks(brick))
        picked_ = true, brick_x_ = x / kBrickCells, brick_y_ = y / kBrickCells;
      if (x / kBrickCells == brick_x_ && y / kBrickCells == brick_y_) chosen = brick;
    }
  }
  canvas.frame(chosen, kText, 2);
}

void FieldSlice::drawBrick(Canvas& canvas, Rect area) const {
  const Layer layer = layerOf(brick_x_, brick_y_);
  const std::array<int, kBrickCells> counts = rowCounts();
  const auto cell = [&](int bit) { return area.cell(bit % 8, 7, 6 - bit / 8, 7); };
  for (int bit = 0; bit < 8 * kBrickCells; ++bit) {
    if (bit % 8 == 7) {
      canvas.label({area.right() + 34, cell(bit).centre().y}, std::to_string(counts[6 - bit / 8]),
                   kActiveColor, Align::kCentre, ui::Font::kStrong);
    } else if (hasBit(layer.active, bit)) {
      canvas.tile(cell(bit).shrunk(1), tint(kActiveColor, 0.3F),
                  std::to_string(layer.trianglesAt(bit)), kActiveColor);
    } else {
      canvas.box(cell(bit).shrunk(1), kPanel);
    }
  }
  for (int bit = 0; bit < 64; ++bit) {
    const ImVec2 at = cell(bit).at(0, 1);
    const bool inside = hasBit(layer.lower, bit);
    canvas.dot(at, 8, inside ? kDeviceColor : kControl);
    canvas.label(at, inside ? "1" : "0", inside ? kBar : kMuted);
  }
  canvas.label({area.right() + 34, area.y - 4}, "sum", kMuted);
  canvas.label({area.x - 8, area.y - 26}, "One brick: inside bits, triangles by cell", kMuted,
               Align::kLeft);
  const auto word = [&](float y, const char* name, Bits bits, ImU32 color) {
    canvas.label({area.x - 8, area.bottom() + y},
                 text("%s 0x%016llx", name, static_cast<unsigned long long>(bits)), color,
                 Align::kLeft, ui::Font::kCode);
  };
  word(26, "inside", layer.lower, kDeviceColor);
  word(45, "active", layer.active, kActiveColor);
  ui::reportText("tutorial/slice",
                 text("%d %llx", z_, static_cast<unsigned long long>(layer.lower)));
}

void FieldSlice::draw() {
  ImGui::AlignTextToFramePadding();
  ImGui::Text("Slice at z = %d", z_);
  ImGui::SameLine(ui::px(104));
  ImGui::SetNextItemWidth(ui::px(246));
  slid_ |= ImGui::SliderFloat("##depth", &depth_, 0, 1, "",
                              ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  ui::reportWidget("tutorial/depth");
  ImGui::SameLine(ui::px(388));
  ImGui::Checkbox("Hold the scene still", &still_);
  ui::reportWidget("tutorial/still");
  {
    Canvas canvas("tutorial/slice", 364);
    const float share = std::min((canvas.width() - 116) / (336 + 252), 1.0F);
    drawField(canvas, {14, 14, 336 * share, 336 * share});
    drawBrick(canvas, {60 + 336 * share, 46, 252 * share, 252 * share});
  }
  drawCaption(
      "Green samples are inside; blue shows the field rising towards the level, and red a "
      "negative field. Amber cells are active: their eight corners, four of them in the "
      "next slice, disagree. Click a brick to look into it.");
}

}  // namespace metamarch::tutorial
