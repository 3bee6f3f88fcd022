#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "app/lab/source.hpp"
#include "app/lab/work.hpp"
#include "tests/io/files.hpp"

namespace metamarch::lab {
namespace {

using enum TextBuffer::Motion;

void typeEach(TextBuffer& buffer, std::string_view text) {
  for (const char& c : text) c == '\n' ? buffer.breakLine() : buffer.type({&c, 1});
}

TEST(LabEditor, IndentsABlockAsItIsTyped) {
  TextBuffer buffer;
  typeEach(buffer, "f() {\nif (a) {\nb;\n}\n}");
  EXPECT_EQ(buffer.text(), "f() {\n  if (a) {\n    b;\n  }\n}");
}

TEST(LabEditor, UndoesARunOfTypingAtOnceAndRedoesIt) {
  TextBuffer buffer("end");
  typeEach(buffer, "one\ntwo");
  buffer.erase(kLeft);
  buffer.erase(kLeft);
  for (const char* text : {"one\ntwoend", "one\nend", "oneend", "end", "end"}) {
    buffer.undo();
    EXPECT_EQ(buffer.text(), text);
  }
  buffer.redo();
  EXPECT_EQ(buffer.text(), "oneend");
  buffer.type("!");
  buffer.redo();
  EXPECT_EQ(buffer.text(), "one!end");
}

TEST(LabEditor, NeverSplitsACharacter) {
  TextBuffer buffer("aé€b");
  EXPECT_EQ(buffer.offsetOf({0, 2}), 3U);
  buffer.move(kEnd, false);
  EXPECT_EQ(buffer.spotOf(buffer.caret()).column, 4);
  buffer.move(kLeft, false);
  buffer.erase(kLeft);
  buffer.move(kLeft, false);
  buffer.erase(kRight);
  EXPECT_EQ(buffer.text(), "ab");
}

TEST(LabEditor, KeepsItsColumnThroughAShortLine) {
  TextBuffer buffer("abcdef\n\n\txy");
  buffer.moveTo(5, false);
  buffer.moveRows(1, false);
  buffer.moveRows(1, false);
  buffer.type("!");
  EXPECT_EQ(buffer.text(), "abcdef\n\n\tx!y");
}

TEST(LabEditor, SelectsByWords) {
  TextBuffer buffer("c[i] = block_sums;");
  buffer.moveTo(10, false);
  buffer.selectWord();
  EXPECT_EQ(buffer.selection(), "block_sums");
  buffer.move(kLeft, false);
  buffer.move(kWordLeft, true);
  EXPECT_EQ(buffer.selection(), "= ");
}

TEST(LabEditor, ShiftsSelectedLines) {
  TextBuffer buffer("a\n b\nc");
  buffer.moveRows(2, true);
  buffer.indent(true);
  EXPECT_EQ(buffer.text(), "  a\n   b\nc");
  buffer.indent(false);
  buffer.indent(false);
  EXPECT_EQ(buffer.text(), "a\nb\nc");
  EXPECT_EQ(buffer.selection(), "a\nb\n");
}

TEST(LabEditor, DoesNothingAtTheEndsOfAnEmptyText) {
  TextBuffer buffer;
  for (const auto motion : {kLeft, kRight, kWordLeft, kWordRight, kHome, kEnd})
    buffer.erase(motion);
  buffer.moveRows(-3, true);
  buffer.moveRows(3, true);
  buffer.selectWord();
  buffer.indent(false);
  EXPECT_EQ(buffer.text(), "");
  EXPECT_EQ(buffer.caret(), 0U);
}

TEST(LabEditor, AMarkFollowsItsLineUntilThatChanges) {
  EXPECT_EQ(followLine("a\nb\nc", "new\na\nb\nc", 2), 3);
  EXPECT_EQ(followLine("a\nb\nc", "a\nb\nnew\nc", 2), 2);
  EXPECT_EQ(followLine("a\nb\nc", "a\nB\nc", 2), 0);
}

class LabWork : public FileTest {
 protected:
  Work open() const { return {*findExercise("add"), folder_ / "lab"}; }
};

TEST_F(LabWork, TextAndTickOutliveTheWindow) {
  Work work = open();
  work.recordPass("right");
  work.buffer.replaceAll("half typed");
  work.synchronise();
  EXPECT_EQ(open().buffer.text(), "half typed");
  EXPECT_EQ(open().passed(), "right");
}

TEST_F(LabWork, AChangeOutsideComesInAndCanBeUndone) {
  Work work = open();
  work.buffer.replaceAll("mine");
  work.synchronise();
  std::ofstream(work.file()) << "\xef\xbb\xbftheirs\r\n";
  work.synchronise();
  EXPECT_EQ(work.buffer.text(), "theirs\n");
  work.buffer.undo();
  work.synchronise();
  EXPECT_EQ(readSource(work.file()), "mine");
}

TEST_F(LabWork, AFileThatCannotBeReadIsLeftAlone) {
  Work work = open();
  work.synchronise();
  std::ofstream(work.file()) << std::string(kMostSourceBytes + 1, 'x');
  work.buffer.type("a");
  work.synchronise();
  EXPECT_THAT(work.trouble(), testing::HasSubstr("too long"));
  EXPECT_EQ(std::filesystem::file_size(work.file()), kMostSourceBytes + 1);
}

TEST_F(LabWork, SaysWhenItCannotSaveAndCatchesUp) {
  std::ofstream(folder_ / "lab") << "a file, where the folder should be";
  Work work = open();
  work.recordPass("right");
  EXPECT_NE(work.trouble(), "");
  std::filesystem::remove(folder_ / "lab");
  work.synchronise();
  EXPECT_EQ(work.trouble(), "");
  EXPECT_EQ(open().passed(), "right");
}

}  // namespace
}  // namespace metamarch::lab
