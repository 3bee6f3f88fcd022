// Tells a test where the widgets are and what they show, so that it can drive the window with a
// real mouse. It only reports: nothing can be set through it. See tests/viewer/driver.py.
#pragma once

#include <imgui.h>

#include <filesystem>
#include <memory>
#include <string_view>

namespace metamarch::ui {

/// Collects the reports of the current ImGui context. Without one, they cost nothing.
class TestReport {
 public:
  explicit TestReport(std::filesystem::path file);
  TestReport(const TestReport&) = delete;
  TestReport& operator=(const TestReport&) = delete;
  ~TestReport();

  /// Replaces the file with this frame's reports: {"widgets": {name: rectangle}, "values": {...}}.
  void write();

  struct State;

 private:
  std::unique_ptr<State> state_;
};

/// Names the last widget, if its centre can be seen.
void reportWidget(std::string_view name);
/// Names a rectangle, in pixels.
void reportArea(std::string_view name, ImVec2 min, ImVec2 max);
void reportNumber(std::string_view name, double value);
void reportText(std::string_view name, std::string_view value);

}  // namespace metamarch::ui
