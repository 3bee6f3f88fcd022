#include "python/core/options.hpp"

#include <algorithm>
#include <set>

#include "base/label.hpp"
#include "base/matrix.hpp"
#include "python/core/words.hpp"

namespace metamarch::python {
namespace {

/// One keyword's value.
struct Argument {
  std::string_view keyword;
  nb::handle value;

  [[noreturn]] void refuse(PyObject* exception, const std::string& expected) const {
    PyErr_Format(exception, "%s must be %s, not %.200R", std::string(keyword).c_str(),
                 expected.c_str(), value.ptr());
    nb::raise_python_error();
  }

  template <class Value>
  Value as(const char* expected) const {
    Value result{};
    if (!nb::try_cast(value, result)) refuse(PyExc_TypeError, expected);
    return result;
  }

  double number() const { return as<double>("a number"); }
  bool flag() const { return static_cast<bool>(nb::bool_(value)); }

  int count() const {
    const auto whole = as<std::int64_t>("a whole number");
    if (whole < 0 || whole > INT32_MAX) refuse(PyExc_ValueError, "from 0 to 2**31 - 1");
    return static_cast<int>(whole);
  }

  template <class Enum, std::size_t Count>
  Enum oneOf(const std::array<const char*, Count>& words) const {
    std::string_view word;
    const auto found = nb::try_cast(value, word) ? std::ranges::find(words, word) : words.end();
    if (found != words.end()) return static_cast<Enum>(found - words.begin());
    std::string list;
    for (const char* each : words) list += std::string(list.empty() ? "'" : ", '") + each + '\'';
    refuse(PyExc_ValueError, "one of " + list);
  }

  /// The numbers of a sequence or an array of any shape, or a lone number.
  void flattenInto(std::vector<double>& numbers, nb::handle item, int depth) const {
    const nb::object plain = nb::hasattr(item, "tolist") ? item.attr("tolist")() : nb::borrow(item);
    if (depth < 2 && (nb::isinstance<nb::list>(plain) || nb::isinstance<nb::tuple>(plain))) {
      for (const nb::handle each : plain) flattenInto(numbers, each, depth + 1);
    } else if (!nb::try_cast(plain, numbers.emplace_back())) {
      refuse(PyExc_TypeError, "made of numbers");
    }
  }

  std::vector<double> numbers(std::initializer_list<std::size_t> sizes, const char* shape) const {
    std::vector<double> all;
    flattenInto(all, value, 0);
    if (std::ranges::find(sizes, all.size()) == sizes.end()) refuse(PyExc_ValueError, shape);
    return all;
  }

  Vec3 triple() const {
    std::vector<double> all = numbers({1, 3}, "one number or three");
    all.resize(3, all[0]);
    return {all[0], all[1], all[2]};
  }

  Box box() const {
    const std::vector<double> v = numbers({2, 6}, "(low, high), each a number or a point");
    return v.size() == 2 ? Box{{v[0], v[0], v[0]}, {v[1], v[1], v[1]}}
                         : Box{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
  }

  Affine affine() const {
    const std::vector<double> all = numbers({12, 16}, "a 3 x 4 or 4 x 4 matrix");
    Affine rows{};
    for (std::size_t i = 0; i < 12; ++i) rows[i / 4][i % 4] = all[i];
    return rows;
  }

  bool is(const char* word) const {
    return nb::isinstance<nb::str>(value) && value.equal(nb::str(word));
  }

  /// Names or numbers, as the command line would give them. One alone stands for a list of one.
  std::vector<std::string> list() const {
    const nb::object plain =
        nb::hasattr(value, "tolist") ? value.attr("tolist")() : nb::borrow(value);
    if (nb::isinstance<nb::str>(plain) || !nb::isinstance<nb::iterable>(plain))
      return {nb::str(nb::handle(plain)).c_str()};
    std::vector<std::string> items;
    for (const nb::handle item : plain) items.emplace_back(nb::str(item).c_str());
    return items;
  }

  std::vector<std::string> labels() const {
    if (is("all")) return {};
    std::vector<std::string> items = list();
    if (items.empty()) refuse(PyExc_ValueError, "'all' or at least one label");
    for (std::string& item : items) {
      // The labels of an array of floats come as floats.
      const std::string whole = item.substr(0, item.size() - (item.ends_with(".0") ? 2 : 0));
      if (toLabel(whole)) item = whole;
    }
    return items;
  }

  SampleType sampleType() const {
    std::array<const char*, static_cast<std::size_t>(SampleType::kInt64) + 1> names{};
    for (std::size_t i = 0; i < names.size(); ++i)
      names[i] = sampleTypeName(static_cast<SampleType>(i));
    const nb::object name = nb::module_::import_("numpy").attr("dtype")(value).attr("__str__")();
    return Argument{keyword, name}.oneOf<SampleType>(names);
  }
};

struct Keyword {
  std::string_view name;
  unsigned subjects;
  void (*set)(Request&, const Argument&);
};

constexpr unsigned kForFields = kForParticles | kForScene | kForFunction | kForFile;
constexpr unsigned kForAnySource = kForFields | kForArray;
constexpr unsigned kForReaders = kForFile | kForReading;

// clang-format off
#define METAMARCH_SET(member, value) [](Request& to, const Argument& from) { to.member = value; }
constexpr Keyword kKeywords[] = {
    {"level", kForAnySource, METAMARCH_SET(input.level, from.number())},
    {"inside", kForAnySource, METAMARCH_SET(input.inside, from.oneOf<Inside>(kInsideWords))},
    {"open", kForAnySource, METAMARCH_SET(input.open, from.flag())},
    {"normals", kForAnySource, METAMARCH_SET(normals, from.flag())},
    {"method", kForAnySource,
     METAMARCH_SET(input.method, from.oneOf<Method>(std::array{"cubes", "dual"}))},
    {"smooth", kForAnySource, METAMARCH_SET(input.smooth, from.count())},
    {"bounds", kForAnySource, METAMARCH_SET(input.bounds, from.box())},
    {"spacing", kForArray | kForReaders, METAMARCH_SET(input.read.spacing, from.triple())},
    {"origin", kForArray | kForReaders, METAMARCH_SET(input.read.origin, from.triple())},
    {"affine", kForArray, METAMARCH_SET(affine, from.affine())},
    {"labels", kForArray | kForFile, METAMARCH_SET(input.labels, from.labels())},
    {"unknown", kForArray | kForFunction | kForFile,
     METAMARCH_SET(input.unknown, from.oneOf<Unknown>(kUnknownWords))},
    {"samples", kForFields, METAMARCH_SET(input.samples, from.count())},
    {"cell", kForFields, METAMARCH_SET(input.cell, from.number())},
    {"radius", kForParticles | kForFile, METAMARCH_SET(input.radius, from.number())},
    {"surface", kForParticles | kForFile,
     METAMARCH_SET(input.surface, from.oneOf<ParticleSurface>(kSurfaceWords))},
    {"probe", kForParticles | kForFile, METAMARCH_SET(input.probe, from.number())},
    {"attributes", kForFile,
     METAMARCH_SET(input.attributes, from.is("none") ? std::vector<std::string>() : from.list())},
    {"time", kForScene | kForFile, METAMARCH_SET(input.time, from.number())},
    {"fps", kForScene | kForFile, METAMARCH_SET(input.fps, from.number())},
    {"frame", kForScene | kForReaders, METAMARCH_SET(frame, from.count())},
    {"array", kForReaders, METAMARCH_SET(input.read.array, from.as<std::string>("a name"))},
    {"world", kForReaders,
     METAMARCH_SET(input.read.world, from.oneOf<AnatomicalFrame>(std::array{"ras", "lps"}))},
    {"dims", kForReaders,
     METAMARCH_SET(input.read.dims, (from.as<std::array<int, 3>>("three whole numbers")))},
    {"dtype", kForReaders, METAMARCH_SET(input.read.type, from.sampleType())},
    {"columns", kForReaders, METAMARCH_SET(input.read.columns, from.list())},
    {"decimal", kForReaders,
     METAMARCH_SET(input.read.decimal_mark, ".,"[from.oneOf<int>(std::array{"point", "comma"})])},
    {"backend", kForAnySource & ~kForFunction,
     METAMARCH_SET(mesher.backend, from.oneOf<Backend>(std::array{"auto", "cuda", "cpu"}))},
    {"threads", kForAnySource, METAMARCH_SET(mesher.threads, from.count())},
};
#undef METAMARCH_SET
// clang-format on

[[noreturn]] void refuseKeyword(std::string_view name, Subject subject) {
  std::string message = "unexpected keyword '" + std::string(name) + "'; here there are";
  for (const Keyword& keyword : kKeywords) {
    if ((keyword.subjects & subject) != 0) message += ' ' + std::string(keyword.name) + ',';
  }
  message.pop_back();
  throw nb::type_error(message.c_str());
}

}  // namespace

Request parseRequest(const nb::dict& keywords, Subject subject) {
  Request request;
  for (const auto [key, value] : keywords) {
    const auto name = nb::cast<std::string_view>(key);
    const Keyword* keyword = std::ranges::find(kKeywords, name, &Keyword::name);
    const bool known = keyword != std::end(kKeywords);
    if (known && value.is_none()) continue;
    if (!known || (keyword->subjects & subject) == 0) refuseKeyword(name, subject);
    keyword->set(request, {name, value});
  }
  const InputOptions& input = request.input;
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw nb::value_error(message);
  };
  require(!input.samples || !input.cell, "give samples or a cell, not both");
  require(!input.labels || !input.level, "give labels or a level, not both");
  require(input.fps > 0, "fps must be positive");
  const std::size_t columns = input.read.columns.size();
  require(columns == 0 || columns == 3 || columns == 4, "columns must be three or four");
  return request;
}

Volume placed(Volume volume, const Request& request) {
  if (request.affine) volume.transform = *request.affine;
  const ReadOptions& read = request.input.read;
  return withGeometry(std::move(volume), read.spacing, read.origin);
}

bool leavesNoChoice(const Source& source, const Request& request) {
  const InputOptions& input = request.input;
  if (std::holds_alternative<Volume>(source)) return input.level || input.labels;
  return input.radius && (input.samples || input.cell) && (input.surface || !input.probe);
}

MeshOptions asGiven(const Request& request) {
  const InputOptions& input = request.input;
  const int smooth = input.labels                               ? kLabelSmoothing
                     : input.surface == ParticleSurface::kFluid ? kFluidSmoothing
                                                                : 0;
  const MeshOptions usual;
  MeshOptions options{.samples = input.samples.value_or(usual.samples),
                      .level = input.level,
                      .inside = input.inside.value_or(usual.inside),
                      .open = input.open,
                      .cell = input.cell,
                      .bounds = input.bounds,
                      .normals = request.normals,
                      .method = input.method,
                      .smooth = input.smooth.value_or(smooth),
                      .unknown = input.unknown.value_or(usual.unknown),
                      .surface = input.surface.value_or(usual.surface),
                      .probe = input.probe.value_or(usual.probe)};
  if (!input.labels) return options;
  Labels& labels = options.labels.emplace(Labels{.only_listed = !input.labels->empty()});
  for (const std::string& item : *input.labels) {
    const std::optional<Label> label = toLabel(item);
    if (!label) {
      throw Error(Error::Kind::kInvalidInput, "an array's labels are numbers, not '" + item + "'",
                  {{Parameter::kLabels}});
    }
    labels.segments.push_back({*label});
  }
  return options;
}

void requireListedLabels(const MeshOptions& options, const std::vector<Part>& parts) {
  if (!options.labels || options.bounds) return;
  std::set<PartKey> found;
  for (const Part& part : parts) found.insert(kPartKey(part));
  for (const Segment& segment : options.labels->segments) {
    if (found.contains(kPartKey(segment))) continue;
    throw Error(Error::Kind::kInvalidInput, "there is no label '" + toString(segment.label) + "'",
                {{Parameter::kLabels}});
  }
}

}  // namespace metamarch::python
