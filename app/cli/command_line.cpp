#include "app/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>

#include "app/bench/cases.hpp"
#include "app/cli/bench.hpp"
#include "app/cli/export.hpp"
#include "app/cli/info.hpp"
#include "app/cli/input_options.hpp"
#include "app/cli/lab.hpp"
#include "app/cli/render.hpp"
#include "app/cli/tutorial.hpp"
#include "app/cli/usage_error.hpp"
#include "app/cli/validators.hpp"
#include "app/cli/view.hpp"
#include "app/tutorial/catalog.hpp"
#include "app/viewer/film/film.hpp"
#include "metamarch/input.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {
namespace {

constexpr int kMaxFrame = 10'000'000;

/// Not Option::required, which is checked before takeLeftovers has found a name like "-scan.nii".
void requireInput(const InputArguments& input) {
  if (input.name.empty()) throw CLI::RequiredError("INPUT");
}

void addCommonOptions(CLI::App& command, MesherOptions& mesher, bool& json) {
  command.add_option("--backend", mesher.backend, "Where to mesh (auto)")
      ->transform(oneOf({"auto", "cuda", "cpu"}));
  command.add_option("--threads", mesher.threads, "CPU threads (0, which is every core)")
      ->type_name("N")
      ->transform(wholeNumber(0, 4096));
  command.add_flag("--json", json, "Print one JSON object on standard output, and nothing else");
}

void addDrawingOptions(CLI::App& command, DrawingArguments& drawing) {
  addInputOptions(command, drawing.input);
  command.add_option("--size", "Width and height in pixels")
      ->type_name("WxH")
      ->each([&drawing](const std::string& text) {
        const std::vector<std::string> sides = partsOf(text, 'x', {2}, "1920x1080");
        drawing.size = {parseWholeNumber(sides[0], 1, viewer::kLargestPicture),
                        parseWholeNumber(sides[1], 1, viewer::kLargestPicture)};
      });
  command.add_option("--material", drawing.material, "Instead of the scene's own")
      ->transform(oneOf(viewer::kMaterialNames));
  command.add_flag("--wireframe", drawing.wireframe, "Draw the triangles' edges");
  command.add_option("--quality", drawing.quality, "Of shadows and edges")
      ->transform(oneOf(viewer::kQualityNames));
  command.add_flag("--no-interop", drawing.no_interop,
                   "Copy CUDA's meshes to OpenGL through the host");
  addCommonOptions(command, drawing.mesher, drawing.json);
}

void addRangeOptions(CLI::App& command, FrameRange& range) {
  command.add_option("--frames", "Write frames A to B, both included, or 'all', to numbered files")
      ->type_name("A:B[:STEP]")
      ->each([&range](const std::string& text) {
        const std::vector<std::string> parts =
            partsOf(text == "all" ? ":" : text, ':', {2, 3}, "all, 0:99 or 0:99:2");
        const int first = parts[0].empty() ? 0 : parseWholeNumber(parts[0], 0, kMaxFrame);
        range.first = first;
        range.last.reset();
        if (!parts[1].empty()) range.last = parseWholeNumber(parts[1], first, kMaxFrame);
        range.step = parts.size() == 3 ? parseWholeNumber(parts[2], 1, kMaxFrame) : 1;
      });
  command.add_option("--shard", "Write only share I of the frames, where I is from 0 to N - 1")
      ->type_name("I/N")
      ->each([&range](const std::string& text) {
        const std::vector<std::string> parts = partsOf(text, '/', {2}, "0/8");
        range.shard = parseWholeNumber(parts[0], 0, kMaxFrame);
        range.shards = parseWholeNumber(parts[1], 0, kMaxFrame);
        if (range.shard >= range.shards) {
          throw CLI::ValidationError("shards are counted from 0, so I must be less than N in '" +
                                     text + "'");
        }
      });
}

void addView(CLI::App& app, ViewArguments& arguments) {
  CLI::App& command = *app.add_subcommand("view", "Open the window (the default)");
  addDrawingOptions(command, arguments.drawing);
  command.add_option("--tab", arguments.tab, "The page to start on")
      ->transform(oneOf({"studio", "tutorial"}));
  command.add_option("--frames", arguments.frames, "Remesh and draw N frames, then quit")
      ->type_name("N")
      ->transform(wholeNumber(1, 1'000'000'000));
  command.add_option("--screenshot", arguments.screenshot, "Save the last frame, panels included")
      ->type_name("F.png");
  command.callback([&arguments, &command] {
    arguments.time_given = command.count("--time") + command.count("--frame") > 0;
    runView(arguments);
  });
}

void addRender(CLI::App& app, RenderArguments& arguments) {
  CLI::App& command = *app.add_subcommand(
      "render", "Draw a picture, a turntable or an animation, without a display");
  command
      .add_option("-o,--output", arguments.output,
                  "A .png, or a video: .mp4, .mov, .mkv, .webm or .gif")
      ->type_name("FILE")
      ->required();
  addDrawingOptions(command, arguments.drawing);
  command
      .add_option("--frames", arguments.frames,
                  "Draw N frames of the motion, as numbered pictures or a video")
      ->type_name("N")
      ->transform(wholeNumber(1, viewer::kMostFrames));
  command.add_flag("--turntable", arguments.turntable,
                   "Go once round the subject, in 120 frames unless told");
  command.add_flag("--transparent", arguments.transparent, "Leave out the backdrop");
  command.callback([&arguments] {
    requireInput(arguments.drawing.input);
    runRender(arguments);
  });
}

void addExport(CLI::App& app, ExportArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("export", "Write a mesh as .ply, .stl, .obj, .glb or .3mf");
  ExportOptions& options = arguments.options;
  command
      .add_option(
          "-o,--output", arguments.output,
          "A .ply, .stl, .obj, .glb or .3mf file; {part} in its name gives one for each part")
      ->type_name("FILE")
      ->required();
  addInputOptions(command, arguments.input);
  command
      .add_option("--size-mm", options.size_mm, "Scale the longest side to this many millimetres")
      ->type_name("MM")
      ->transform(number(1e-6, 1e9));
  command
      .add_option("--height-mm", options.height_mm,
                  "Scale to this height in millimetres, and stand it on the bed")
      ->type_name("MM")
      ->transform(number(1e-6, 1e9))
      ->excludes("--size-mm");
  command.add_flag("--quads", options.quads, "Write the dual method's quads (OBJ and PLY)");
  command.add_flag("--one-object", options.one_object,
                   "In 3MF, make the parts bodies of one object, as PrusaSlicer likes them");
  command
      .add_option("--simplify", options.simplify.share,
                  "Keep about this share of the triangles, like 0.1")
      ->type_name("SHARE")
      ->transform(number(1e-9, 1));
  command
      .add_option("--triangles", options.simplify.triangles,
                  "Simplify to at most this many triangles")
      ->type_name("N")
      ->transform(wholeNumber(4));
  command
      .add_option("--max-error", options.simplify.max_error,
                  "Simplify as far as this deviation allows, in the output's units")
      ->type_name("D")
      ->transform(number(0));
  command
      .add_option("--drop-small", options.drop_small,
                  "Drop pieces with less than this share of the largest one's volume")
      ->type_name("SHARE")
      ->transform(number(0, 1));
  command.add_flag("--drop-inner", options.drop_inner,
                   "Drop inner shells, so that cavities are filled");
  command.add_flag("--z-up", options.z_up,
                   "Turn the mesh so that y becomes z, which is up in a slicer");
  addRangeOptions(command, arguments.range);
  command.add_flag("--resume", arguments.range.resume, "Skip the frames whose files exist");
  addCommonOptions(command, options.mesher, arguments.json);
  command.callback([&arguments, &command] {
    requireInput(arguments.input);
    arguments.one_frame = command.count("--frame") > 0;
    arguments.ranged =
        command.count("--frames") + command.count("--shard") > 0 || arguments.range.resume;
    runExport(arguments);
  });
}

void addTutorial(CLI::App& app, TutorialArguments& arguments) {
  CLI::App& command = *app.add_subcommand("tutorial", "Run a CUDA lesson, or list them");
  command.add_option("LESSON", arguments.lesson, "The lesson to run. Without one, lists them")
      ->type_name("");
  command.add_option("--save", arguments.save, "Write the lesson as one standalone file instead")
      ->type_name("F.cu");
  for (const tutorial::Lesson& lesson : tutorial::lessons()) {
    for (const tutorial::Control& control : lesson.controls) {
      if (arguments.controls.contains(control.option)) continue;  // Lessons share some.
      command
          .add_option("--" + std::string(control.option), arguments.controls[control.option],
                      std::string(control.label))
          ->type_name("N")
          ->transform(wholeNumber(0));
    }
  }
  InputArguments& scene = arguments.scene;
  command.add_option("--scene", scene.name, "The scene for marching-cubes")->type_name("INPUT");
  command.add_option("--time", scene.options.time, "Seconds into its motion")
      ->type_name("T")
      ->transform(number());
  command.add_option("--iso", scene.options.level, "Its level")
      ->type_name("X")
      ->transform(number());
  addCommonOptions(command, arguments.mesher, arguments.json);
  command.callback([&arguments] { runTutorial(arguments); });
}

void addLab(CLI::App& app, LabArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("lab", "Check a CUDA kernel of your own, or list the exercises");
  command.add_option("NAME", arguments.exercise, "The exercise. Without one, lists them")
      ->type_name("");
  command.add_option("FILE", arguments.file, "Your answer. Without one, prints the goal and hints")
      ->type_name("");
  command.add_option("--save", arguments.save, "Write the starting file")->type_name("F.cu");
  command.add_option("-o,--output", arguments.output, "For 'play': export the surface as a mesh")
      ->type_name("FILE");
  command.add_option("--time", arguments.time, "For 'play': the t to export")
      ->type_name("T")
      ->transform(number());
  command.add_option("--backend", arguments.backend, "'cpu' keeps to the emulator (auto)")
      ->transform(oneOf({"auto", "cuda", "cpu"}));
  command.add_flag("--json", arguments.json,
                   "Print one JSON object on standard output, and nothing else");
  command.callback([&arguments] { runLab(arguments); });
}

void addBench(CLI::App& app, BenchArguments& arguments) {
  CLI::App& command = *app.add_subcommand("bench", "Time the standard cases, or one input");
  std::vector<std::string> names;
  for (const bench::Case& known : bench::standardCases()) names.push_back(known.name);
  command.add_option("--case", arguments.standard_case, "Run one case")
      ->type_name("NAME")
      ->transform(oneOf(names));
  addInputOptions(command, arguments.input);
  command.add_flag("--host-memory", arguments.host_memory,
                   "Include the copies to and from the GPU");
  addCommonOptions(command, arguments.mesher, arguments.json);
  command.callback([&arguments] { runBench(arguments); });
}

void addInfo(CLI::App& app, InfoArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("info", "Say what is in a file, or which back ends work here");
  addInputOptions(command, arguments.input);
  addCommonOptions(command, arguments.mesher, arguments.json);
  command.callback([&arguments] { runInfo(arguments); });
}

/// CLI11 takes whatever follows an option as its value, even the next option.
void refuseMissingValues(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    option->transform([option](std::string text) {
      if (text.empty() || (option->nonpositional() && text.starts_with("--"))) {
        throw CLI::ArgumentMismatch(option->get_name() + " needs a value");
      }
      return text;
    });
  }
}

/// Refuses the arguments that no option took, except for an input file whose name starts with a
/// dash. `first` is the program's first argument, which may be a misspelt command.
void takeLeftovers(CLI::App& command, const std::string& first) {
  CLI::Option* input = command.get_option_no_throw("INPUT");
  for (const std::string& extra : command.remaining()) {
    if (extra == "--") continue;
    const bool dashed = extra.starts_with('-');
    std::error_code ignored;
    if (dashed && input != nullptr && input->empty() && std::filesystem::exists(extra, ignored)) {
      input->add_result("./" + extra)->run_callback();
      continue;
    }
    const bool misspelt = !dashed && first != command.get_name() && !builtinScene(first) &&
                          first.find_first_of("-./") == std::string::npos;
    throw CLI::ExtrasError(misspelt ? "unknown command '" + first + "'"
                           : dashed ? "unknown option '" + extra + "'"
                                    : "unexpected argument '" + extra + "'",
                           CLI::ExitCodes::ExtrasError);
  }
}

}  // namespace

void runCommandLine(int argc, const char* const* argv) {
  CLI::App app("metamarch turns metaballs, particles and volumes into closed triangle meshes.",
               "metamarch");
  app.option_defaults()->take_last();
  app.allow_extras();
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands");
  ViewArguments view;
  RenderArguments render;
  ExportArguments export_arguments;
  TutorialArguments lesson;
  LabArguments exercise;
  BenchArguments benchmark;
  InfoArguments info;
  addView(app, view);
  addRender(app, render);
  addExport(app, export_arguments);
  addTutorial(app, lesson);
  addLab(app, exercise);
  addBench(app, benchmark);
  addInfo(app, info);
  app.set_version_flag("--version", "metamarch " METAMARCH_VERSION);
  app.footer(
      "Without a command, 'view' runs. Its INPUT is a file or a built-in scene; 'metamarch info' "
      "lists those.\n'metamarch COMMAND --help' lists a command's options.");

  const std::string first = argc > 1 ? argv[1] : "";
  if (first == "--help" || first == "-h" || first == "help" || first == "--version") {
    std::cout << (first == "--version" ? app.version() + '\n' : app.help());
    return;
  }
  // CLI11 has no default subcommand, so the command is chosen here and parses the rest itself.
  const auto named = app.get_subcommands([&](CLI::App* other) { return other->check_name(first); });
  CLI::App& command = named.empty() ? *app.get_subcommand("view") : *named.front();
  const int skipped = named.empty() ? 0 : 1;
  refuseMissingValues(command);
  command.parse_complete_callback([&] { takeLeftovers(command, first); });
  try {
    command.parse(argc - skipped, argv + skipped);
  } catch (const CLI::CallForHelp&) {
    std::cout << command.help("metamarch");
  } catch (const CLI::ParseError& error) {
    const std::string name = named.empty() ? "metamarch" : "metamarch " + first;
    throw UsageError(std::string(error.what()) + " (see '" + name + " --help')");
  }
}

}  // namespace metamarch
