#include "app/ui/fields.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "app/ui/compat.hpp"
#include "app/ui/test_report.hpp"
#include "base/text.hpp"

namespace metamarch::ui {
namespace {

constexpr float kLabelWidth = 74;
constexpr const char* kPicker = "picker";

/// Draws the label, and returns the id for the widget that follows it.
std::string beginField(const char* label) {
  fieldLabel(label);
  ImGui::SetNextItemWidth(-FLT_MIN);
  return std::string("##") + label;
}

void endField(std::string_view label, std::string_view tip) {
  reportWidget(label.starts_with("##") ? label.substr(2) : label);
  tooltip(tip);
}

/// What a number field remembers between frames, in ImGui's storage for its window.
class Typing {
 public:
  explicit Typing(ImGuiID id) : id_(id) {}

  double before() const {
    return std::bit_cast<double>(std::array{storage().GetInt(id_), storage().GetInt(id_ + 1)});
  }
  void begin(double value) const {
    const auto halves = std::bit_cast<std::array<int, 2>>(value);
    storage().SetInt(id_, halves[0]);
    storage().SetInt(id_ + 1, halves[1]);
    refused() = false;
  }
  /// Whether the text, as it was last typed, is no value for this field.
  bool& refused() const { return *storage().GetBoolRef(id_ + 2); }

 private:
  static ImGuiStorage& storage() { return *ImGui::GetStateStorage(); }

  ImGuiID id_;
};

/// A value takes effect as it is typed, and text that is none brings back the one from before. This
/// stands in for ImGui's own text box, which drops the letters that it does not like, and reads no
/// further than the first number.
void typeNumber(const char* id, double& value, const Range& range, const Typing& typing) {
  std::array<char, 128> text{};
  ImGui::PushStyleColor(ImGuiCol_Text, typing.refused() ? color::kError : color::kText);
  ImGui::InputText(id, text.data(), text.size(), ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleColor();
  if (escapePressed()) {
    value = typing.before();
    typing.refused() = false;
  } else if (textWasEdited()) {
    const std::optional<double> typed = readNumber(text.data(), range);
    value = typed.value_or(typing.before());
    typing.refused() = !typed;
  }
}

/// Says why, under the field, until the user does something else.
void showRefusal(const Range& range, const Typing& typing) {
  if (ImGui::IsItemActive() || !typing.refused()) return;
  if (!ImGui::IsItemDeactivated() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    typing.refused() = false;
    return;
  }
  const bool has_min = range.min > Range().min;
  const bool has_max = range.max < Range().max;
  const std::string words =
      "Not changed. Type a number" +
      (has_min ? (has_max ? " from " : " of at least ") + showNumber(range.min, 3) : "") +
      (has_max ? " up to " + showNumber(range.max, 10) : "") + ", or a sum such as 80/3.";
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                      color::kError, ImGui::GetStyle().FrameRounding);
  callout(words, color::kError);
  reportText("refusal", words);
}

/// `drag(edited, format)` draws the widget for as long as nothing is typed into it.
bool editNumber(const char* id, double& value, const Range& range, int digits, const auto& drag) {
  const double old = value;
  const Typing typing(ImGui::GetID(id));
  if (isTypingInto(ImGui::GetID(id))) {
    typeNumber(id, value, range, typing);
  } else {
    double edited = value;
    drag(edited, formatOf(digits, range).c_str());
    if (isTypingInto(ImGui::GetID(id))) {
      typing.begin(value);
    } else if (edited != value && std::isfinite(edited)) {
      value = std::clamp(range.whole ? std::round(edited) : edited, range.min, range.max);
    }
  }
  showRefusal(range, typing);
  return value != old;
}

bool drag(const char* id, double& value, const Range& range, int digits) {
  return editNumber(id, value, range, digits, [&](double& edited, const char* format) {
    const double before = edited;
    // A whole number's format has ImGui keep the part of a step that is left over.
    ImGui::DragScalar(id, ImGuiDataType_Double, &edited, range.per_pixel, nullptr, nullptr, format,
                      range.whole ? 0 : ImGuiSliderFlags_NoRoundToFormat);
    if (edited != before) edited = tidy(edited, range.per_pixel);
  });
}

/// A slider's track, filled up to its value. ImGui's own grab would cover the number.
void drawTrack(double value, const Range& range) {
  const double share = range.logarithmic ? std::log(std::max(value, range.min) / range.min) /
                                               std::log(range.max / range.min)
                                         : (value - range.min) / (range.max - range.min);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 end(corner.x + ImGui::GetContentRegionAvail().x, corner.y + ImGui::GetFrameHeight());
  const float rounding = ImGui::GetStyle().FrameRounding;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, ImGui::GetColorU32(ImGuiCol_FrameBg), rounding);
  list.PushClipRect(
      corner, {std::lerp(corner.x, end.x, static_cast<float>(std::clamp(share, 0.0, 1.0))), end.y},
      true);
  list.AddRectFilled(corner, end, ImGui::GetColorU32(ImGuiCol_Header), rounding);
  list.PopClipRect();
}

bool swatch(const char* id, Color color, float width, bool chosen) {
  const bool pressed = ImGui::InvisibleButton(id, {width, ImGui::GetFrameHeight()});
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 centre(min.x + width / 2, min.y + ImGui::GetFrameHeight() / 2);
  const float radius = std::min(width / 2 - px(2.5F), px(8));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  drawSwatch(centre, radius, color);
  if (chosen || ImGui::IsItemHovered())
    list.AddCircle(centre, radius + px(3), chosen ? color::kText : color::kMuted, 0, px(1));
  return pressed;
}

/// It opens under its button and stays over the panel, so that the subject can be seen to change.
void drawPicker(Color& value) {
  if (!ImGui::IsPopupOpen(kPicker)) return;
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMax().y + px(4)},
                          ImGuiCond_Always, {1, 0});
  if (!ImGui::BeginPopup(kPicker)) return;
  std::array channels{value.r / 255.0F, value.g / 255.0F, value.b / 255.0F};
  ImGui::SetNextItemWidth(px(200));
  if (ImGui::ColorPicker3("##picker", channels.data(),
                          ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                              ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions)) {
    const auto byte = [&](int i) {
      return static_cast<std::uint8_t>(std::lround(std::clamp(channels[i], 0.0F, 1.0F) * 255));
    };
    value = {byte(0), byte(1), byte(2)};
  }
  ImGui::EndPopup();
}

}  // namespace

void drawSwatch(ImVec2 centre, float radius, Color fill) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircleFilled(centre, radius + 1, rgb(0xffffff, 70));
  list.AddCircleFilled(centre, radius, IM_COL32(fill.r, fill.g, fill.b, 255));
}

void fieldLabel(const char* label) {
  if (std::string_view(label).starts_with("##")) return;
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%s", label);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), left + px(kLabelWidth)));
}

void readout(const char* label, std::string_view value, ImU32 tint) {
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  ImGui::BeginGroup();
  ImGui::TextDisabled("%s", label);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), right - sizeOfText(value).x - 1));
  ImGui::PushStyleColor(ImGuiCol_Text, tint);
  ImGui::TextUnformatted(value.data(), value.data() + value.size());
  ImGui::PopStyleColor();
  ImGui::EndGroup();
}

bool slider(const char* label, double& value, const Range& range, std::string_view tip) {
  const std::string id = beginField(label);
  drawTrack(value, range);
  for (ImGuiCol role : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
    ImGui::PushStyleColor(role, rgb(0, 0));
  for (ImGuiCol role : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
    ImGui::PushStyleColor(role, rgb(0xffffff, 16));
  ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, 1);
  const bool changed = editNumber(
      id.c_str(), value, range, digitsFor(value, range), [&](double& edited, const char* format) {
        const double before = edited;
        ImGui::SliderScalar(id.c_str(), ImGuiDataType_Double, &edited, &range.min, &range.max,
                            format,
                            ImGuiSliderFlags_NoRoundToFormat |
                                (range.logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
        if (edited != before)
          edited = tidy(edited, (range.logarithmic ? edited : range.max - range.min) / 100);
      });
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(5);
  endField(label, std::string(tip) + " Ctrl+click to type a value.");
  return changed;
}

bool number(const char* label, double& value, const Range& range, std::string_view tip) {
  const bool changed = drag(beginField(label).c_str(), value, range, digitsFor(value, range));
  endField(label, tip);
  return changed;
}

bool numberBox(const std::string& name, double& value, const Range& range, float width,
               std::string_view tip) {
  const auto width_at = [&](int digits) {
    return sizeOfText(showNumber(value, digits) + (range.shows_unit ? range.unit : "")).x + px(6);
  };
  // A long number is drawn smaller, and then with fewer digits.
  int digits = digitsFor(value, range);
  const float height = ImGui::GetFrameHeight();
  const WithFont font(width_at(digits) > width ? Font::kSmall : Font::kBody);
  while (digits > 3 && width_at(digits) > width) --digits;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      ImVec2(px(4), (height - ImGui::GetFontSize()) / 2));
  ImGui::SetNextItemWidth(width);
  const bool changed = drag(("##" + name).c_str(), value, range, digits);
  ImGui::PopStyleVar();
  endField(name, tip);
  return changed;
}

bool wholeNumber(const char* label, int& value, int min, int max, std::string_view tip) {
  double edited = value;
  const bool changed = number(
      label, edited,
      {.min = 1.0 * min, .max = 1.0 * max, .per_pixel = max > 1000 ? 2 : 0.1, .whole = true}, tip);
  value = std::lround(edited);
  return changed;
}

bool vector(const char* label, Vec3& value, const Range& range, std::string_view tip) {
  fieldLabel(label);
  const float gap = px(2);
  const float width = std::floor((ImGui::GetContentRegionAvail().x - 2 * gap) / 3);
  Range part = range;
  part.shows_unit = !range.unit.starts_with(' ');  // There is no room for a word.
  bool changed = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine(0, gap);
    changed |= numberBox(std::string(label) + '/' + "xyz"[axis], value[axis], part, width, tip);
    const ImVec2 min = ImGui::GetItemRectMin();
    ImGui::GetWindowDrawList()->AddRectFilled({min.x, min.y + px(6)},
                                              {min.x + px(2), ImGui::GetItemRectMax().y - px(6)},
                                              color::kAxes[axis]);
  }
  return changed;
}

bool colorField(const char* label, Color& value, std::span<const Color> swatches,
                std::string_view tip) {
  const Color before = value;
  fieldLabel(label);
  ImGui::PushID(label);
  const float width = std::floor(
      (ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(4)) / swatches.size());
  for (std::size_t i = 0; i < swatches.size(); ++i) {
    const std::string name = std::string(label) + '/' + std::to_string(i);
    if (swatch(name.c_str(), swatches[i], width, swatches[i] == before)) value = swatches[i];
    endField(name, tip);
    ImGui::SameLine(0, i + 1 < swatches.size() ? 0 : px(4));
  }
  const ImVec4 shown(value.r / 255.0F, value.g / 255.0F, value.b / 255.0F, 1);
  if (ImGui::ColorButton("other", shown,
                         ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop))
    ImGui::OpenPopup(kPicker);
  endField(label, "Choose any colour.");
  drawPicker(value);
  ImGui::PopID();
  return value != before;
}

bool textField(const char* label, std::string& value, const std::string& hint,
               ImGuiInputTextFlags flags) {
  const auto resize = [](ImGuiInputTextCallbackData* data) {
    std::string& buffer = *static_cast<std::string*>(data->UserData);
    buffer.resize(data->BufTextLen);
    data->Buf = buffer.data();
    return 0;
  };
  const bool result = ImGui::InputTextWithHint(
      beginField(label).c_str(), hint.c_str(), value.data(), value.capacity() + 1,
      flags | ImGuiInputTextFlags_CallbackResize, resize, &value);
  endField(label, {});
  return result;
}

}  // namespace metamarch::ui
