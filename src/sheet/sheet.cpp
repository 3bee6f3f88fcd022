#include "sheet/sheet.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/progress.hpp"
#include "base/stopwatch.hpp"
#include "plan/engine.hpp"
#include "sheet/part_names.hpp"

namespace metamarch::sheet {
namespace {

constexpr Float3 kUnitRows[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/// The source as a back end should find it for a sheet: with unit normals in cells, facing outward.
Job withNormalsInCells(Job job) {
  Placement& placement = job.setting.placement;
  const float out = placement.outward;
  const Float3 normals[] = {{out, 0, 0}, {0, out, 0}, {0, 0, out}};
  std::ranges::copy(normals, placement.normal_rows);
  std::ranges::copy(kUnitRows, placement.edge_rows);
  return job;
}

/// It builds up at once, and fades over the last passes so that the surface comes to rest.
float momentumFor(int passes_left) {
  return std::min(0.88F, 1 - 2.5F / (static_cast<float>(passes_left) + 2.5F));
}

template <class Word>
TeamStage withWord(const FindLabels<std::uint8_t>& s) {
  return FindLabels<Word>{s.lattice,      s.volume, s.order, s.code,    s.listed,
                          s.listed_count, s.bricks, s.seeds, s.samples, s.keys};
}

TeamStage forItsType(const FindLabels<std::uint8_t>& stage) {
  const std::size_t size = sizeOf(stage.code.type);
  return size == 1   ? stage
         : size == 2 ? withWord<std::uint16_t>(stage)
         : size == 4 ? withWord<std::uint32_t>(stage)
                     : withWord<std::uint64_t>(stage);
}

}  // namespace

template <class Item>
Item* Sheet::reserve(std::size_t array, std::size_t count) {
  while (buffers_.size() <= array) buffers_.push_back(processor_.makeBuffer());
  return static_cast<Item*>(buffers_[array]->reserve((count + kSpareItems) * sizeof(Item)));
}

template <class Item>
Item* Sheet::upload(Array array, const std::vector<Item>& items) {
  Item* copy = reserve<Item>(array, items.size());
  if (!items.empty()) processor_.fromHost(items.data(), copy, items.size() * sizeof(Item));
  return copy;
}

template <class Item>
std::vector<Item> Sheet::download(const Item* items, std::size_t count) {
  std::vector<Item> copy(count);
  if (count > 0) processor_.toHost(items, copy.data(), count * sizeof(Item));
  return copy;
}

void Sheet::begin(const Job& job) {
  view_ = {job.setting, job.finishing, nullptr, nullptr, nullptr, nullptr, nullptr};
  has_normals_ = job.channels.normals;
  parts_.clear();
  attributes_.clear();
}

void Sheet::fillPatches(FillPatches stage) {
  view_.patches = reserve<Patch>(kPatches, patch_count_);
  view_.firsts = reserve<Tally>(kFirsts, patch_count_);
  stage.sheet = view_;
  stage.count = static_cast<Index>(patch_count_);
  processor_.forEach(stage, patch_count_ + 1);
  processor_.scan(view_.firsts, patch_count_);
}

void Sheet::setParts(std::vector<Part> parts, const std::vector<Index>& ends) {
  parts_ = std::move(parts);
  std::vector<PartRange> ranges(parts_.size() + 1);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    ranges[i].color = parts_[i].color;
    ranges[i + 1].first_patch = ends[i];
  }
  view_.parts = upload(kParts, ranges);
}

void Sheet::findLevel(const Job& job, const std::optional<Part>& part, const Progress& progress) {
  begin(job);
  Job search = withNormalsInCells(job);
  search.channels.colors = job.channels.colors && !part;
  FillPatches fill{};
  if (job.finishing.skips_unknown) {
    fill.volume = processor_.resident(std::get<VolumeSource>(job.source), job.setting.lattice.dims);
    search.source = fill.volume;
  }
  const auto reserve_level = [&](std::size_t seeds, std::size_t crossings) {
    checkVertexCount(crossings);
    patch_count_ = seeds;
    crossing_count_ = crossings;
    for (const ParticleAttribute& attribute : job.channels.attributes) {
      attributes_.push_back(
          reserve<float>(kFirstAttribute + attributes_.size(), crossings * attribute.components));
    }
    const LevelArrays arrays{reserve<Seed>(kSeeds, seeds),
                             reserve<BlockSeeds>(kBlocks, job.setting.lattice.blockCount()),
                             reserve<Hermite>(kCrossings, crossings),
                             search.channels.colors ? reserve<Color>(kColors, crossings) : nullptr,
                             attributes_};
    fill.seeds = arrays.seeds;
    fill.blocks = arrays.blocks;
    view_.crossings = arrays.crossings;
    view_.colors = arrays.colors;
    return arrays;
  };
  processor_.findLevel(search, progress, reserve_level, [&] { fillPatches(fill); });
  if (part) setParts({*part}, {static_cast<Index>(patch_count_)});
}

void Sheet::findLabels(const Job& job, int layer, const Progress& progress) {
  begin(job);
  const Lattice& lattice = job.setting.lattice;
  const LabelSource& source = *job.labels;
  VolumeSource volume = std::get<VolumeSource>(job.source);
  volume.data = source.layers[layer];
  volume = processor_.resident(volume, lattice.dims);
  const LabelCode code{volume.type, source.value_scale, source.value_offset};
  const PartNames names(*source.labels, layer, code);

  const std::size_t bricks = std::size_t{lattice.blockCount()} * kBricksInBlock;
  FindLabels<std::uint8_t> find{};
  find.lattice = lattice;
  find.volume = volume;
  find.order = AxisOrder::of(volume.strides);
  find.code = code;
  find.bricks = reserve<Tally>(kBricks, bricks);
  if (source.labels->only_listed) {
    const std::vector<LabelKey> listed = names.keys();
    find.listed = upload(kListed, listed);
    find.listed_count = static_cast<Index>(listed.size());
  }
  processor_.forEach(forItsType(find), bricks);
  processor_.scan(find.bricks, bricks);
  const auto [seeds, not_whole] = download(find.bricks + bricks, 1)[0];
  if (not_whole > 0) {
    throw Error(Error::Kind::kInvalidInput,
                "labels must be whole numbers, and some of the volume's values are not; mesh it at "
                "a level instead",
                {{Parameter::kLevel}});
  }
  if (seeds > std::numeric_limits<int>::max()) {
    throw Error(Error::Kind::kTooLarge, "the labels are too many and too scattered to mesh",
                {{Parameter::kLabels}, {Parameter::kBounds}});
  }
  if (progress) progress(0.4);

  patch_count_ = seeds;
  find.seeds = reserve<Seed>(kSeeds, seeds);
  find.samples = reserve<std::uint64_t>(kSamples, seeds);
  find.keys = reserve<LabelKey>(kKeys, seeds);
  processor_.forEach(forItsType(find), bricks);

  // Sorting by label makes each part's patches, and so its vertices and triangles, consecutive.
  auto* keys = reserve<LabelKey>(kSortedKeys, seeds);
  auto* seed_of_patch = reserve<Index>(kSeedOfPatch, seeds);
  auto* patch_of_seed = reserve<Index>(kPatchOfSeed, seeds);
  auto* parts_before = reserve<Tally>(kOutputs, seeds);
  const auto count = static_cast<Index>(seeds);
  processor_.sort(find.keys, count, 64, keys, seed_of_patch);
  processor_.forEach(MarkParts{count, keys, seed_of_patch, patch_of_seed, parts_before}, seeds);
  processor_.scan(parts_before, seeds);
  fillPatches({{},
               0,
               find.seeds,
               nullptr,
               {find.bricks, find.samples, seed_of_patch, patch_of_seed, parts_before},
               volume});

  crossing_count_ = download(view_.firsts + seeds, 1)[0].first;
  checkVertexCount(crossing_count_);
  view_.crossings = reserve<Hermite>(kCrossings, crossing_count_);
  const std::size_t part_count = download(parts_before + seeds, 1)[0].first;
  auto* listing = reserve<Tally>(kPartTallies, part_count);
  processor_.forEach(ListParts{keys, parts_before, listing}, seeds);
  std::vector<Part> parts;
  std::vector<Index> ends;
  for (const auto& [key, end] : download(listing, part_count)) {
    parts.push_back(names.partOf(key));
    ends.push_back(static_cast<Index>(end));
  }
  setParts(std::move(parts), ends);
}

void Sheet::placeMidway() {
  auto* table = reserve<Hermite>(kMidway, LinkInfo::kCap);
  // Just short of the middle, so that two labels that touch have no vertex in common.
  processor_.forEach(ListMidwayCrossings{table, 0.5F - view_.setting.placement.margin},
                     LinkInfo::kCap);
  processor_.forEach(PlaceMidway{view_, table}, patch_count_);
}

void Sheet::keepApart(SmoothingView& smoothing, float*& spare) {
  if (parts_.size() < 2) return;
  processor_.forEach(KeepApart{view_, smoothing.depths, spare}, patch_count_);
  std::swap(smoothing.depths, spare);
}

void Sheet::restoreVolumes(const SmoothingView& smoothing) {
  if (view_.setting.lattice.border == 0) return;  // An open surface has no volume.
  auto* excesses = reserve<Tally>(kOutputs, patch_count_);
  processor_.forEach(MeasureExcess{view_, smoothing.depths, excesses}, patch_count_);
  processor_.scan(excesses, patch_count_);
  processor_.forEach(CancelExcess{view_, smoothing, excesses}, patch_count_);
}

void Sheet::smooth(const Progress& progress) {
  const Finishing& finishing = view_.finishing;
  const int passes = finishing.smooth;
  if (passes == 0 && !finishing.skips_unknown) {
    if (finishing.labelled) placeMidway();
    return;
  }
  const std::size_t count = crossing_count_;
  SmoothingView smoothing{reserve<Links>(kLinks, count), reserve<LinkInfo>(kLinkInfos, count),
                          reserve<float>(kDepths, count),
                          passes > 0 ? reserve<float>(kSpeeds, count) : nullptr,
                          passes > 0 ? reserve<Bend>(kBends, count) : nullptr};
  float* spare = parts_.size() > 1 ? reserve<float>(kSpareDepths, count) : nullptr;
  processor_.forEach(LinkCrossings{view_, smoothing}, patch_count_);

  MeasureBends measure{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [u, v, own] = inEdgeFrame(axis, scalar::spread(finishing.cell));
    measure.shapes[axis] = {own * own / (u * u), own * own / (v * v), 1 / own};
  }
  Meter meter(progress, passes);
  for (int pass = 1; pass <= passes; ++pass) {
    measure.smoothing = smoothing;
    processor_.forEach(measure, count);
    processor_.forEach(Slide{smoothing, momentumFor(passes - pass), view_.setting.placement.margin},
                       count);
    // After each quarter, so that later passes can even out most of what it does.
    if (finishing.labelled && 4 * pass / passes != 4 * (pass - 1) / passes) {
      keepApart(smoothing, spare);
      restoreVolumes(smoothing);
    }
    if (progress && pass % 16 == 0) processor_.finish();
    meter.add(1);
  }
  if (finishing.labelled && passes > 0) restoreVolumes(smoothing);  // Thin parts need two steps.
  keepApart(smoothing, spare);
  processor_.forEach(
      UpdateCrossings{smoothing, view_.crossings, passes == 0 && !finishing.labelled}, count);
}

Tally Sheet::count(std::vector<Part>& parts) {
  outputs_ = reserve<Tally>(kOutputs, patch_count_);
  if (view_.finishing.method == Method::kDual) {
    // A cell has at least three crossings, and a crossing at most four cells.
    const std::size_t most_cells = crossing_count_ * 4 / 3;
    checkVertexCount(most_cells);
    auto* cells = reserve<DualCell>(kCells, most_cells);
    auto* shadings = reserve<Shading>(kShadings, most_cells);
    auto* edges = reserve<DualEdge>(kEdges, crossing_count_);
    processor_.forEach(PlaceDual{view_, cells, shadings, outputs_}, patch_count_);
    processor_.forEach(JoinDual{view_, cells, edges, outputs_}, patch_count_);
    writer_ = WriteDual{view_, cells, shadings, edges, {}};
  } else {
    auto* trimmed =
        view_.finishing.skips_unknown ? reserve<TrimmedEdge>(kEdges, crossing_count_) : nullptr;
    processor_.forEach(CountCubes{view_, trimmed, outputs_}, patch_count_);
    writer_ = WriteCubes{view_, trimmed, {}};
  }
  processor_.scan(outputs_, patch_count_);
  if (parts_.empty()) {
    const Tally total = download(outputs_ + patch_count_, 1)[0];
    return view_.finishing.cuts_borders ? findBorders(total) : total;
  }

  auto* located = reserve<Tally>(kPartTallies, parts_.size());
  processor_.forEach(LocateParts{view_.parts, outputs_, located}, parts_.size() + 1);
  const std::vector<Tally> starts = download(located, parts_.size() + 1);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    parts_[i].vertices = starts[i + 1].first - starts[i].first;
    parts_[i].triangles = starts[i + 1].second - starts[i].second;
    if (parts_[i].triangles > 0) parts.push_back(std::move(parts_[i]));
  }
  return starts.back();
}

Draft Sheet::writeDraft(Tally drafted) {
  const auto [vertices, triangles] = drafted;
  checkVertexCount(vertices);
  const Draft draft{reserve<Vec3f>(kDraftPositions, vertices),
                    has_normals_ ? reserve<Vec3f>(kDraftNormals, vertices) : nullptr,
                    reserve<Color>(kDraftColors, vertices),
                    reserve<Triangle>(kDraftTriangles, triangles),
                    reserve<bool>(kFlags, vertices),
                    reserve<Index>(kHeads, vertices)};
  WriteDual writer = std::get<WriteDual>(writer_);
  std::ranges::copy(kUnitRows, writer.sheet.setting.placement.rows);
  writer.sheet.setting.placement.offset = {};
  writer.out = {{draft.positions, draft.normals, draft.colors, nullptr},
                draft.triangles,
                {},
                outputs_,
                nullptr};
  processor_.forEach(writer, patch_count_);
  return draft;
}

Tally Sheet::findBorders(Tally drafted) {
  const Draft draft = writeDraft(drafted);
  const ColorField field{view_.setting, processor_.prunedTape()};
  const std::size_t blocks = view_.setting.lattice.blockCount();
  auto* jumps = reserve<Bits>(kJumps, blocks);
  processor_.forEach(FindJumps{field.tape, jumps}, blocks);
  processor_.forEach(FlagVertices{draft, field, jumps}, drafted.first);
  processor_.forEach(MarkQuads{draft}, drafted.second / 2);
  processor_.forEach(Recolor{draft, field}, drafted.first);

  ListSuspects list{draft, outputs_, reserve<Tally>(kFirstSuspects, patch_count_), nullptr,
                    nullptr};
  processor_.forEach(list, patch_count_);
  processor_.scan(list.firsts, patch_count_);
  suspect_count_ = download(list.firsts + patch_count_, 1)[0].first;
  const std::size_t half_edges = kHalfEdgesInQuad * suspect_count_;
  checkVertexCount(drafted.first + 2 * half_edges);
  list.quads = reserve<Index>(kSuspects, suspect_count_);
  list.half_edges = reserve<HalfEdge>(kHalfEdges, half_edges);
  processor_.forEach(list, patch_count_);

  auto* additions = reserve<Tally>(kAdditions, half_edges);
  processor_.forEach(LocateCuts{draft, field, list.half_edges, additions}, half_edges);
  processor_.scan(additions, half_edges);
  splitter_ = {{view_.setting.placement, draft, drafted, {}, nullptr},
               list.quads,
               list.half_edges,
               additions};
  return drafted + download(additions + half_edges, 1)[0];
}

void Sheet::writeWithBorders(const MeshBuffers& out) {
  splitter_.out.vertices = VertexArrays::of(out);
  splitter_.out.triangles = out.triangles;
  const auto [vertices, triangles] = splitter_.out.drafted;
  processor_.forEach(CopyDraft{splitter_.out}, std::max(vertices, triangles / 2));
  processor_.forEach(splitter_, suspect_count_);
}

void Sheet::write(const MeshBuffers& out, const Channels& channels, Tally start) {
  if (view_.finishing.cuts_borders) return writeWithBorders(out);
  SheetOutput output{VertexArrays::of(out), out.triangles, start, outputs_, nullptr};
  for (std::size_t pass = 0; pass < std::max<std::size_t>(out.attributes.size(), 1); ++pass) {
    if (!out.attributes.empty()) {
      output.vertices.attribute = out.attributes[pass];
      output.vertices.components = channels.attributes[pass].components;
      output.attribute = attributes_[pass];
    }
    const auto run = [&](auto stage) {
      stage.out = output;
      processor_.forEach(stage, patch_count_);
    };
    std::visit(run, writer_);
  }
}

std::size_t Sheet::workingBytes() const {
  std::size_t bytes = 0;
  for (const auto& buffer : buffers_) bytes += buffer->bytes();
  return bytes;
}

void SheetMesher::run(const Job& job, const Progress& progress, bool time_stages,
                      MeshOutput& output, MeshInfo& info) {
  const std::size_t count = job.labels ? job.labels->layers.size() : job.negative ? 2 : 1;
  while (sheets_.size() < count) sheets_.emplace_back(processor_);
  Stopwatch watch;
  const auto lap = [&](double& stage) {
    if (!time_stages) return;
    processor_.finish();
    stage += watch.lap();
  };

  constexpr double kWriting = 0.1;
  const double share = (1 - kWriting) / static_cast<double>(count);
  const double finding = share * 20 / (20 + job.finishing.smooth);
  std::vector<Tally> starts(1);
  for (std::size_t i = 0; i < count; ++i) {
    Sheet& sheet = sheets_[i];
    const double done = share * static_cast<double>(i);
    const Progress found = partOf(progress, done, done + finding);
    if (job.labels) {
      sheet.findLabels(job, static_cast<int>(i), found);
    } else if (job.negative) {
      Job one_sign = job;
      if (i == 1) one_sign.setting = *job.negative;
      sheet.findLevel(one_sign, partOfSign(i == 1), found);
    } else {
      sheet.findLevel(job, std::nullopt, found);
    }
    lap(info.stage_ms.classify);
    sheet.smooth(partOf(progress, done + finding, done + share));
    lap(info.stage_ms.smooth);
    starts.push_back(starts.back() + sheet.count(info.parts));
    lap(info.stage_ms.scan);
    if (progress) progress(done + share);
  }

  info.vertices = starts.back().first;
  info.triangles = starts.back().second;
  const MeshBuffers out = reserveOutput(output, info.vertices, info.triangles, job.channels);
  for (std::size_t i = 0; i < count; ++i) sheets_[i].write(out, job.channels, starts[i]);
  processor_.finish();
  lap(info.stage_ms.generate);
}

std::size_t SheetMesher::workingBytes() const {
  std::size_t bytes = 0;
  for (const Sheet& sheet : sheets_) bytes += sheet.workingBytes();
  return bytes;
}

}  // namespace metamarch::sheet
