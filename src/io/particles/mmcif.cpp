// The atom_site table of PDBx/mmCIF files (CIF 1.1 syntax). Each model is a frame.
// gemmi's parser is not used: the distributions' version does not compile as C++20 with Clang, and
// it keeps every value of every table as a string.
#include <algorithm>
#include <map>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/particles/atoms.hpp"
#include "io/reader.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

constexpr std::string_view kCategory = "_atom_site.";

/// Stands at one token of the file.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : lines_(text) { advance(); }

  bool atEnd() const { return ended_; }
  bool atTag() const { return bare_ && text_.starts_with('_'); }
  bool atLoop() const { return startsWithKeyword("loop_"); }
  bool atValue() const { return !ended_ && !atTag() && !atLoop() && !startsWithKeyword("data_"); }
  bool atAtomTag() const { return atTag() && lowerCase(text_).starts_with(kCategory); }
  const Lines& lines() const { return lines_; }

  /// Returns the token, without any quotes, and moves to the next.
  std::string_view take() {
    const std::string_view text = text_;
    advance();
    return text;
  }

 private:
  bool startsWithKeyword(std::string_view word) const {
    return bare_ && text_.size() >= 5 && text_[4] == '_' && lowerCase(text_).starts_with(word);
  }

  void advance() {
    text_ = "";
    bare_ = false;
    while ((line_ = trim(line_)).empty() || line_[0] == '#') {
      const std::optional<std::string_view> line = lines_.next();
      ended_ = !line;
      line_ = line.value_or("");
      if (ended_) return;
      if (line_.starts_with(';')) return skipTextField();
    }
    bare_ = line_[0] != '\'' && line_[0] != '"';
    if (bare_) {
      text_ = takeWord(line_);
      return;
    }
    std::size_t end = 0;  // A quote closes only before white space, so 'O5'' is O5'.
    do {
      end = line_.find(line_[0], end + 1);
      if (end == std::string_view::npos) lines_.fail("a quote is never closed");
    } while (end + 1 < line_.size() && !isSpace(line_[end + 1]));
    text_ = line_.substr(1, end - 1);
    line_.remove_prefix(end + 1);
  }

  void skipTextField() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      if (!line->starts_with(';')) continue;
      line_ = line->substr(1);
      return;
    }
    lines_.fail("truncated: a text field is never closed");
  }

  Lines lines_;
  std::string_view line_;  ///< What is left of it.
  std::string_view text_;
  bool bare_ = false;
  bool ended_ = false;
};

class AtomTable {
 public:
  explicit AtomTable(const std::vector<std::string_view>& tags) {
    const auto find = [&](std::string_view name) {
      const auto is_it = [&](std::string_view tag) {
        return lowerCase(tag) == std::string(kCategory).append(name);
      };
      return static_cast<std::size_t>(std::ranges::find_if(tags, is_it) - tags.begin());
    };
    position_ = {find("cartn_x"), find("cartn_y"), find("cartn_z")};
    symbol_ = find("type_symbol");
    name_ = find("label_atom_id");
    model_ = find("pdbx_pdb_model_num");
    letter_ = find("label_alt_id");
    kind_ = find("label_comp_id");
    residue_ = {model_, find("label_asym_id"), find("label_seq_id"), find("auth_seq_id"),
                find("pdbx_pdb_ins_code")};
    if (std::ranges::max(position_) == tags.size()) fail("the atoms have no Cartn_x, y and z");
  }

  void add(const std::vector<std::string_view>& row, const Lines& place) {
    const auto cell = [&](std::size_t column) { return column < row.size() ? row[column] : ""; };
    if (const std::string_view letter = cell(letter_); !letter.empty() && !isOneOf(letter, ". ?")) {
      std::string residue;
      for (const std::size_t column : residue_) residue.append(cell(column)) += ' ';
      if (!conformers_.keeps(residue, cell(kind_), cell(name_), letter)) return;
    }
    Vec3 position{};
    for (std::size_t i = 0; i < 3; ++i) {
      const std::string_view text = cell(position_[i]);  // An uncertainty may follow in brackets.
      const std::optional<double> value = toNumber(text.substr(0, text.find('(')));
      if (!value) place.fail("the coordinate " + quote(text) + " is not a number");
      position[i] = *value;
    }
    const int element = atomicNumber(cell(symbol_));
    const auto [entry, is_new] = indices_.try_emplace(cell(model_), models_.size());
    if (is_new) models_.emplace_back();
    checkLimit(models_.size(), kMaxFrames, "frames");
    models_[entry->second].add(position,
                               element != 0 ? element : atomicNumber(cell(name_).substr(0, 1)));
  }

  Reader finish() && {
    if (models_.empty()) fail("the _atom_site table has no rows; the file may be truncated");
    const std::size_t frames = models_.size();
    return {frames, [models = std::move(models_)](std::size_t model) {
              ParsedFrame frame = models[model].toFrame();
              frame.units = "angstrom";
              return frame;
            }};
  }

 private:
  std::array<std::size_t, 3> position_{};
  std::size_t symbol_ = 0;  ///< Like the others, past the end of the row if it is absent.
  std::size_t name_ = 0;
  std::size_t model_ = 0;
  std::size_t letter_ = 0;  ///< Of an alternate location.
  std::size_t kind_ = 0;
  std::array<std::size_t, 5> residue_{};
  Conformers conformers_;
  std::map<std::string_view, std::size_t> indices_;
  std::vector<Atoms> models_;
};

}  // namespace

Reader openMmcif(const OpenFile& file) {
  Tokens tokens(file.bytes.view());
  bool looped = false;
  for (; !tokens.atAtomTag(); tokens.take()) {
    if (tokens.atEnd()) fail("there is no _atom_site table; small-molecule CIF is not read");
    looped = tokens.atLoop();
  }
  std::vector<std::string_view> tags;
  std::vector<std::string_view> row;
  while (tokens.atAtomTag()) {
    tags.push_back(tokens.take());
    checkLimit(tags.size(), kMaxColumns, "columns");
    if (!looped) row.push_back(tokens.take());  // A lone atom is written as pairs.
  }
  AtomTable table(tags);
  if (!looped) table.add(row, tokens.lines());
  while (looped && tokens.atValue()) {
    const Lines place = tokens.lines();
    for (row.clear(); row.size() < tags.size(); row.push_back(tokens.take())) {
      if (!tokens.atValue()) place.fail("truncated: the atom's row is cut short");
    }
    table.add(row, place);
  }
  return std::move(table).finish();
}

}  // namespace metamarch::io
