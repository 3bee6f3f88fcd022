#include "app/cli/input_options.hpp"

#include "app/cli/validators.hpp"

namespace metamarch {
namespace {

/// Numbers with commas between them, of which there must be one of `counts`.
std::vector<double> numbersOf(const std::string& text, const std::vector<std::size_t>& counts,
                              const std::string& example, double min = -kLargestNumber,
                              double max = kLargestNumber) {
  std::vector<double> numbers;
  for (const std::string& part : partsOf(text, ',', counts, example))
    numbers.push_back(parseNumber(part, min, max));
  return numbers;
}

void addReadOptions(CLI::App& command, ReadOptions& read) {
  command.add_option("--dims", "Size of a raw file, x fastest")
      ->type_name("XxYxZ")
      ->each([&read](std::string text) {
        std::ranges::replace(text, ',', 'x');
        std::ranges::replace(text, 'X', 'x');
        const std::vector<std::string> parts = partsOf(text, 'x', {3}, "64x64x93");
        const auto side = [&](int axis) {
          return parseWholeNumber(parts[axis], 2, kMaxAxisSamples);
        };
        read.dims = {side(0), side(1), side(2)};
      });
  std::vector<std::string> types;
  for (int type = 0; type <= static_cast<int>(SampleType::kInt64); ++type) {
    types.emplace_back(sampleTypeName(static_cast<SampleType>(type)));
  }
  command.add_option("--dtype", read.type, "Sample type of a raw file")->transform(oneOf(types));
  command.add_option("--spacing", "The distance between a volume's samples, instead of the file's")
      ->type_name("X[,Y,Z]")
      ->each([&read](const std::string& text) {
        std::vector<double> steps = numbersOf(text, {1, 3}, "0.5 or 0.5,0.5,2", 1e-30, 1e30);
        steps.resize(3, steps[0]);
        read.spacing = {steps[0], steps[1], steps[2]};
      });
  command.add_option("--origin", "Where a volume's first sample is, instead of the file's place")
      ->type_name("X,Y,Z")
      ->each([&read](const std::string& text) {
        const std::vector<double> at = numbersOf(text, {3}, "-10,0,2.5");
        read.origin = {at[0], at[1], at[2]};
      });
  command.add_option("--columns", "A table's columns, by name or by number from 1")
      ->type_name("X,Y,Z[,R]")
      ->each([&read](const std::string& text) {
        read.columns = split(text, ',');
        if (read.columns.size() != 3 && read.columns.size() != 4) {
          throw CLI::ValidationError("expected three or four names or numbers, like 2,3,4, not '" +
                                     text + "'");
        }
      });
  command.add_option("--decimal", "A table's decimal mark, where it could be either")
      ->type_name("point|comma")
      ->each([&read](const std::string& text) {
        read.decimal_mark = parseWord(text, {"point", "comma"}) == 0 ? '.' : ',';
      });
  command.add_option("--array", read.array, "Which of a file's arrays to read; `info` lists them")
      ->type_name("NAME");
  command.add_option("--world", read.world, "Convert a scan to this anatomical frame")
      ->transform(oneOf({"ras", "lps"}));
}

void addSurfaceOptions(CLI::App& command, InputOptions& options) {
  command.add_option("--iso", options.level, "The level of the surface")
      ->type_name("X")
      ->transform(number());
  command
      .add_option(
          "--inside", options.inside,
          "Which side of the level is solid, or both signs (above, unless the level is chosen)")
      ->transform(oneOf({"above", "below", "both"}));
  command
      .add_option("--labels",
                  "A part for each of these labels, by number or name (all, for a label map)")
      ->type_name("all|LIST")
      ->excludes("--iso")
      ->each([&options](const std::string& text) {
        options.labels = text == "all" ? std::vector<std::string>() : split(text, ',');
      });
  command
      .add_option("--unknown", options.unknown,
                  "Whether NaN samples are outside, or cells that touch one are skipped")
      ->transform(oneOf({"outside", "skip"}));
  command
      .add_option(
          "--method", options.method,
          "Marching cubes, or dual contouring, which keeps sharp edges (cubes; dual for solids)")
      ->transform(oneOf({"cubes", "dual"}));
  command
      .add_option("--smooth", options.smooth,
                  "Passes of smoothing (" + std::to_string(kLabelSmoothing) +
                      " for masks and labels, " + std::to_string(kFluidSmoothing) +
                      " for a fluid, else 0)")
      ->type_name("N")
      ->transform(wholeNumber(0, kMaxSmoothing));
}

void addParticleOptions(CLI::App& command, InputOptions& options) {
  command
      .add_option("--surface", options.surface,
                  "What particles are (molecular for atoms, fluid if evenly spaced, else blobs)")
      ->transform(oneOf({"blobs", "fluid", "molecular"}));
  command
      .add_option("--radius", options.radius,
                  "Radius of a lone particle's surface; for a fluid, half the particles' spacing")
      ->type_name("r")
      ->transform(number(1e-30, 1e30));
  command
      .add_option("--probe", options.probe,
                  "The solvent's radius for a molecule (1.4); 0 gives the van der Waals surface")
      ->type_name("R")
      ->transform(number(0, 1e30));
  command
      .add_option("--attributes", "Particles' arrays to carry to the vertices (a fluid's velocity)")
      ->type_name("all|none|LIST")
      ->each([&options](const std::string& text) {
        options.attributes = text == "none" ? std::vector<std::string>() : split(text, ',');
      });
}

}  // namespace

void addInputOptions(CLI::App& command, InputArguments& input) {
  InputOptions& options = input.options;
  command
      .add_option("INPUT", input.name,
                  "A file, numbered files (frame_####.vtk) or a built-in scene")
      ->type_name("");
  command
      .add_option("--samples", options.samples,
                  "Samples along the longest side (128 for scenes; particles choose their own)")
      ->type_name("N")
      ->transform(wholeNumber(2, kMaxAxisSamples));
  command
      .add_option("--cell", options.cell,
                  "The side of a cell, for a grid that is fixed in the world (not for volumes)")
      ->type_name("SIZE")
      ->transform(number(1e-30, 1e30))
      ->excludes("--samples");
  command.add_option("--bounds", "Mesh only this box of the world")
      ->type_name("X0,Y0,Z0,X1,Y1,Z1")
      ->each([&options](const std::string& text) {
        const std::vector<double> v = numbersOf(text, {6}, "-1,-1,-1,1,1,1");
        if (v[0] >= v[3] || v[1] >= v[4] || v[2] >= v[5]) {
          throw CLI::ValidationError(
              "the second corner must be above the first on every axis, not '" + text + "'");
        }
        options.bounds = Box{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
      });
  addSurfaceOptions(command, options);
  addParticleOptions(command, options);
  command.add_option("--time", options.time, "Seconds into a scene's motion")
      ->type_name("T")
      ->transform(number());
  command.add_option("--frame", input.frame, "The frame, counted from 0")
      ->type_name("K")
      ->transform(wholeNumber(0));
  command.add_option("--fps", options.fps, "Frames a second of a moving scene (30)")
      ->type_name("F")
      ->transform(number(1e-3, 1e6));
  command.add_flag("--open", options.open, "Leave off the caps at the border of the grid");
  addReadOptions(command, options.read);
}

}  // namespace metamarch
