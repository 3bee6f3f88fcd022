// Opening, saving and quitting, so that unsaved work is never lost. Call these through
// Studio::later.
#pragma once

#include "app/viewer/dialogs/dialogs.hpp"

namespace metamarch::viewer {

void newScene(Studio& studio, SceneKind kind);
/// A built-in scene, or a file. A numbered data file opens with the rest of its sequence.
void openInput(Studio& studio, const std::string& name);
void chooseAndOpen(Studio& studio);
/// Stands a picture to trace in the scene, facing the nearest axis to the camera.
void useReference(Studio& studio, const std::filesystem::path& path);
void chooseReference(Studio& studio);
/// `then` runs if the scene gets saved.
void save(Studio& studio, const Continuation& then = {});
void saveAs(Studio& studio, const Continuation& then = {});
void quit(Studio& studio);
/// Offers back work that a killed window left, if there is any.
void offerRecovery(Studio& studio);

}  // namespace metamarch::viewer
