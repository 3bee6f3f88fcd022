#include "app/cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>

#include "app/common/builtin_scenes.hpp"

namespace metamarch {
namespace {

void declare(CLI::App& app, const Option& option) {
  const auto set = [option](const std::string& text) {
    try {
      option.set(text);
    } catch (const UsageError& error) {
      throw UsageError(option.names.substr(option.names.rfind(',') + 1) + ": " + error.what());
    }
  };
  if (option.value_name.empty()) {
    app.add_flag_callback(
        option.names, [set] { set(""); }, option.help);
  } else {
    app.add_option_function<std::string>(option.names, set, option.help)
        ->type_name(option.names.starts_with('-') ? option.value_name : "")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->required(option.required);
  }
}

/// CLI11 takes "-.5" and "-out.ply" for options unless they are joined to the option before them.
void joinDashedValues(const std::vector<Option>& options, std::vector<std::string>& arguments) {
  for (std::size_t i = 0; i + 1 < arguments.size() && arguments[i] != "--"; ++i) {
    const std::string& value = arguments[i + 1];
    if (!value.starts_with('-')) continue;
    for (const Option& option : options) {
      const std::string long_name = option.names.substr(option.names.rfind(',') + 1);
      const bool named = arguments[i] == long_name || option.names.starts_with(arguments[i] + ',');
      if (!named || option.value_name.empty() || !long_name.starts_with("--")) continue;
      if (value.starts_with("--")) throw UsageError(arguments[i] + " needs a value");
      arguments[i] = long_name + '=';
      arguments[i] += value;
      arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(i) + 1);
      break;
    }
  }
}

/// A file such as "-scan.nii" is no option, since an option's name has no dot.
void protectDashedFiles(std::vector<std::string>& arguments) {
  for (std::string& argument : arguments) {
    std::error_code ignored;
    const bool dotted = argument.find('.') < argument.find('=');
    if (argument.starts_with('-') && dotted && std::filesystem::exists(argument, ignored)) {
      argument.insert(0, "./");
    }
  }
}

void printOverview(std::span<const CommandEntry> commands) {
  std::cout << "metamarch turns metaballs, particles and volumes into closed triangle meshes.\n\n"
               "Usage: metamarch [COMMAND] [INPUT] [OPTIONS]\n\nCommands:\n";
  for (const CommandEntry& entry : commands) {
    std::cout << "  " << std::left << std::setw(10) << entry.name << entry.summary << '\n';
  }
  std::cout << "\nWithout a command, '" << commands.front().name
            << "' runs. INPUT is a file or a built-in scene; 'metamarch info' lists those.\n"
               "'metamarch COMMAND --help' lists a command's options.\n";
}

}  // namespace

std::unique_ptr<Command> parseCommandLine(std::span<const CommandEntry> commands,
                                          std::vector<std::string> arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first == "--help" || first == "-h" || first == "help") {
    printOverview(commands);
    return nullptr;
  }
  if (first == "--version") {
    std::cout << "metamarch " METAMARCH_VERSION "\n";
    return nullptr;
  }
  auto entry = std::find_if(commands.begin(), commands.end(),
                            [&](const CommandEntry& other) { return first == other.name; });
  std::string help_command = "metamarch";
  const bool named = entry != commands.end();
  if (!named) {
    entry = commands.begin();
  } else {
    help_command += ' ' + first;
    arguments.erase(arguments.begin());
  }

  std::unique_ptr<Command> command = entry->make();
  const std::vector<Option> options = command->options();
  CLI::App app(entry->summary, std::string("metamarch ") + entry->name);
  app.allow_extras();
  for (const Option& option : options) declare(app, option);
  const std::string advice = " (see '" + help_command + " --help')";
  joinDashedValues(options, arguments);
  protectDashedFiles(arguments);
  std::reverse(arguments.begin(), arguments.end());  // CLI11 takes them from the back.
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return nullptr;
  } catch (const CLI::ParseError& error) {
    if (app.remaining_size() == 0) throw UsageError(error.what() + advice);
  }
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    if (!named && !extra.starts_with('-') && first.find_first_of("-./") == std::string::npos &&
        !builtinScene(first)) {
      throw UsageError(std::string("unknown command '").append(first).append("'").append(advice));
    }
    std::string message = extra.starts_with('-') ? "unknown option '" : "unexpected argument '";
    throw UsageError(message.append(extra).append("'").append(advice));
  }
  return command;
}

}  // namespace metamarch
