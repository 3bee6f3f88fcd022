#include "app/ui/test_report.hpp"

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

namespace metamarch::ui {

struct TestReport::State {
  std::filesystem::path file;
  nlohmann::json report = nlohmann::json::object();
};

namespace {

void report(const char* group, std::string_view name, const auto& value) {
  if (auto* state = static_cast<TestReport::State*>(ImGui::GetIO().UserData)) {
    state->report[group][std::string(name)] = value;
  }
}

}  // namespace

TestReport::TestReport(std::filesystem::path file) : state_(std::make_unique<State>()) {
  state_->file = std::move(file);
  ImGui::GetIO().UserData = state_.get();
}

TestReport::~TestReport() {
  ImGui::GetIO().UserData = nullptr;
}

void TestReport::write() {
  const std::filesystem::path temporary = state_->file.string() + ".new";
  std::ofstream(temporary) << state_->report.dump(1, ' ', false,
                                                  nlohmann::json::error_handler_t::replace);
  std::filesystem::rename(temporary, state_->file);
  state_->report.clear();
}

void reportWidget(std::string_view name) {
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  const ImVec2 centre((min.x + max.x) / 2, (min.y + max.y) / 2);
  if (ImGui::IsRectVisible(centre, centre)) reportArea(name, min, max);
}

void reportArea(std::string_view name, ImVec2 min, ImVec2 max) {
  report("widgets", name, std::array{min.x, min.y, max.x, max.y});
}

void reportNumber(std::string_view name, double value) {
  report("values", name, value);
}

void reportText(std::string_view name, std::string_view value) {
  report("values", name, value);
}

}  // namespace metamarch::ui
