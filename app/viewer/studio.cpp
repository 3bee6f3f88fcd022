#include "app/viewer/studio.hpp"

#include <new>
#include <utility>

#include "app/viewer/model/background.hpp"

namespace metamarch::viewer {
namespace {

constexpr const char* kAutosaveFolder = "autosave";
constexpr std::size_t kMostMessages = 4;

}  // namespace

void Dialog::cancel(Studio& studio) {
  studio.show(nullptr);
}

Studio::Studio(Document first, std::filesystem::path config)
    : document(std::move(first)),
      settings(Settings::load(config)),
      config_(std::move(config)),
      saved_settings_(settings) {
  greetDocument();
}

void Studio::runPending() {
  std::erase_if(abandoned_, [](const auto& opening) { return finished(opening); });
  while (!pending_.empty()) {
    for (const auto& work : std::exchange(pending_, {})) attempt([&] { work(*this); });
  }
  if (dialog || !document.dialog_parts) return;
  document.dialog_parts.reset();
  export_choices.separate_parts = separated_before_;
}

void Studio::singleOut(const Segment& part) {
  document.dialog_parts = PartFilter::only(part);
  separated_before_ = std::exchange(export_choices.separate_parts, true);
}

void Studio::show(const std::shared_ptr<Dialog>& next) {
  later([next](Studio& studio) { studio.dialog = next; });
}

bool Studio::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::bad_alloc&) {
    tell(Message::Kind::kError, "Out of memory. Try a smaller size.");
  } catch (const std::exception& error) {
    tell(Message::Kind::kError, error.what());
  }
  return false;
}

void Studio::tell(Message::Kind kind, const std::string& text) {
  std::erase_if(messages, [&](const Message& old) { return old.text == text; });
  if (messages.size() == kMostMessages) messages.erase(messages.begin());
  messages.push_back({kind, text});
}

void Studio::replace(Document next) {
  document = std::move(next);
  ++documents_opened;
  tab = Tab::kStudio;
  discardAutosave();
  greetDocument();
}

void Studio::greetDocument() {
  messages.clear();
  for (const Warning& warning : document.warnings) tell(Message::Kind::kWarning, warning.text);
  playing = document.moves() && document.time == 0 && !document.starts_paused;
  if (playing) document.time = document.opening_time;
  orthographic_until_orbit = false;
  // A built-in scene of solids is there to be admired first.
  const Scene& scene = document.content.scene;
  show_cutters =
      scene.kind != SceneKind::kSolids || scene.elements.empty() || !document.path().empty();
  autosaved_revision_ = document.revision();
  // Data has sizes of its own, and so has a scene with units. They are kept unless the user asks.
  export_choices.resize = document.data() == nullptr && document.units().empty();
  export_choices.simplify = {};
  export_choices.samples = document.data() != nullptr ? document.samples : ExportChoices().samples;
  if (document.data() != nullptr) {
    settings.addRecent(document.data()->input().name());
  } else if (!document.path().empty()) {
    settings.addRecent(document.path());
  }
}

void Studio::recover(std::shared_ptr<Autosave> abandoned) {
  replace(Document::recovered(abandoned->json(), abandoned->origin()));
  autosave_ = std::move(abandoned);
}

std::shared_ptr<Autosave> Studio::findAbandonedWork() const {
  return config_.empty() ? nullptr : Autosave::findAbandoned(config_ / kAutosaveFolder);
}

void Studio::persist() {
  if (config_.empty()) return;
  try {
    if (!quit) updateAutosave();
    if (settings != saved_settings_) (saved_settings_ = settings).save(config_);
  } catch (const std::exception& error) {
    tell(Message::Kind::kWarning,
         std::string("Settings and autosaves cannot be kept: ") + error.what());
  }
}

void Studio::updateAutosave() {
  if (std::exchange(autosaved_revision_, document.revision()) == document.revision()) return;
  if (!document.modified()) return discardAutosave();
  if (!autosave_) autosave_ = Autosave::create(config_ / kAutosaveFolder);
  autosave_->write(document.toJson(), document.path());
}

void Studio::discardAutosave() {
  if (autosave_) autosave_->discard();
  autosave_.reset();
}

}  // namespace metamarch::viewer
