// Opens a file on another thread, and asks for what a raw file or a table leaves unsaid.
#include <algorithm>
#include <array>
#include <utility>

#include "app/ui/fields.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "app/viewer/model/background.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

Document openWithSequence(const std::string& name, const ReadOptions& read) {
  const auto place = extensionOf(name) == ".json" ? std::nullopt : findSequence(name);
  if (!place) return Document::open(name, {.read = read});
  try {
    Document document =
        Document::open(place->pattern, {.read = read, .telling_frame = place->frame}, place->frame);
    document.starts_paused = true;  // The others may be unrelated, like patient2 beside patient1.
    document.found_sequence = true;
    return document;
  } catch (const Error&) {
    // A bad neighbour must not keep a good file shut, and numbered slices are one frame.
    return Document::open(name, {.read = read});
  }
}

bool offers(std::span<const Remedy> remedies, Parameter parameter) {
  return std::ranges::count(remedies, parameter, &Remedy::parameter) > 0;
}

class ReadingQuestion final : public Dialog {
 public:
  ReadingQuestion(std::string name, ReadOptions options, const Error& cause)
      : name_(std::move(name)),
        options_(std::move(options)),
        problem_(cause.what()),
        remedies_(cause.remedies()) {
    for (const std::string& column : options_.columns)
      columns_.append(columns_.empty() ? "" : ",").append(column);
  }

  static bool canSettle(const Error& error) {
    return offers(error.remedies(), Parameter::kDims) ||
           offers(error.remedies(), Parameter::kColumns) ||
           offers(error.remedies(), Parameter::kDecimalMark);
  }

  std::string title() const override { return "How is it to be read?"; }
  float width() const override { return 480; }

  void draw(Studio& studio) override {
    ui::text(problem_);
    ui::reportText("reading problem", problem_);
    ImGui::Spacing();
    if (offers(remedies_, Parameter::kDims)) drawRawFields();
    if (offers(remedies_, Parameter::kColumns)) {
      ui::textField("Columns", columns_, "2,3,4");
      ui::note("For x, y, z and perhaps the radius: names, or numbers counted from 1.");
      options_.columns = split(columns_, ',');
    }
    if (offers(remedies_, Parameter::kDecimalMark)) {
      int comma = options_.decimal_mark == ',';
      ui::fieldLabel("1,500 is");
      ui::segmented("Decimal", std::array{"1500", "1.5"}, comma, {});
      options_.decimal_mark = comma != 0 ? ',' : '.';
    }
    const int pressed = buttonRow({"Cancel", "Open"});
    if (pressed == 0) studio.show(nullptr);
    if (pressed == 1) studio.show(openingDialog(name_, options_));
  }

 private:
  void drawRawFields() {
    const std::array<int, 3> dims = options_.dims.value_or(std::array{256, 256, 256});
    Vec3 sides{1.0 * dims[0], 1.0 * dims[1], 1.0 * dims[2]};
    ui::vector("Samples", sides,
               {.min = 2, .max = kMaxAxisSamples, .per_pixel = 0.5, .whole = true},
               "Along each axis. x is the fastest in the file.");
    options_.dims = {static_cast<int>(sides[0]), static_cast<int>(sides[1]),
                     static_cast<int>(sides[2])};
    std::vector<const char*> names;
    for (int type = 0; type <= static_cast<int>(SampleType::kInt64); ++type)
      names.push_back(sampleTypeName(static_cast<SampleType>(type)));
    int type = static_cast<int>(options_.type.value_or(SampleType::kUint8));
    ui::fieldLabel("Type");
    ui::segmented("Type", names, type, "Of each sample, with its low byte first.", 4, false);
    options_.type = static_cast<SampleType>(type);
  }

  std::string name_;
  ReadOptions options_;
  std::string problem_;
  std::vector<Remedy> remedies_;
  std::string columns_;
};

/// Waits for a document that is read on another thread.
class Reading : public Dialog {
 public:
  Reading(std::string name, std::future<Document> work)
      : name_(std::move(name)), work_(std::move(work)) {}

  std::string title() const override { return "Opening"; }
  bool busy() const override { return true; }

  void draw(Studio& studio) override {
    ui::text(name_);
    const int seconds = watch_.milliseconds() / 1000;
    ui::text("Reading for " + std::to_string(seconds) + " s", ui::color::kMuted);
    if (buttonRow({"Cancel"}) == 0) cancel(studio);
  }

  void cancel(Studio& studio) override {
    if (work_.valid()) studio.abandon(std::move(work_));
    studio.show(nullptr);
  }

  /// It is first called before the dialog is drawn, so a small file opens without one.
  void work(Studio& studio) override {
    if (finished(work_, std::chrono::milliseconds(150))) take(studio, work_);
  }

 protected:
  virtual void take(Studio& studio, std::future<Document>& read) = 0;
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  Stopwatch watch_;
  std::future<Document> work_;
};

class Opening final : public Reading {
 public:
  Opening(const std::string& file, const ReadOptions& options)
      : Reading(file, std::async(std::launch::async, openWithSequence, file, options)),
        options_(options) {}

 private:
  void take(Studio& studio, std::future<Document>& read) override {
    try {
      studio.replace(read.get());
      studio.show(nullptr);
    } catch (const Error& error) {
      if (!ReadingQuestion::canSettle(error)) throw;
      studio.show(std::make_shared<ReadingQuestion>(name(), options_, error));
    }
  }

  ReadOptions options_;
};

class Reopening final : public Reading {
 public:
  using Reading::Reading;

 private:
  void take(Studio& studio, std::future<Document>& read) override {
    studio.document.takeDataOf(read.get());
    for (const Warning& warning : studio.document.warnings)
      studio.tell(Message::Kind::kWarning, warning.text);
    studio.show(nullptr);
  }
};

}  // namespace

std::shared_ptr<Dialog> openingDialog(const std::string& name, const ReadOptions& options) {
  return std::make_shared<Opening>(name, options);
}

std::shared_ptr<Dialog> reopeningDialog(const Document& document, const InputOptions& options) {
  const std::string& name = document.data()->input().name();
  return std::make_shared<Reopening>(
      name, std::async(std::launch::async, Document::open, name, options, document.frameIndex()));
}

}  // namespace metamarch::viewer
