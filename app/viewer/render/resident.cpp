#include "app/viewer/render/resident.hpp"

namespace metamarch::viewer {

bool ResidentSource::hold(const MeshJob& job) {
  const bool is_new = job.source != host_;
  if (is_new) *this = {};
  host_ = job.source;
  // While a sequence plays, the mesher's own copy saves allocating one for each frame.
  if (too_large_ || (is_new && job.fleeting) || std::holds_alternative<Scene>(*host_)) return false;
  try {
    if (!device_) device_ = std::make_shared<const Source>(toDevice(*host_));
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::kTooLarge) throw;
    giveUp();
  }
  return device_ != nullptr;
}

void ResidentSource::giveUp() {
  device_.reset();
  too_large_ = true;
}

}  // namespace metamarch::viewer
