// The glyphs kept in assets/fonts/MaterialIcons-Regular.ttf. They can be used in any label.
#pragma once

namespace metamarch::ui::icon {

inline constexpr const char* kCamera = "\ue412";
inline constexpr const char* kCarve = "\ue15d";
inline constexpr const char* kClose = "\ue5cd";
inline constexpr const char* kDelete = "\ue92e";
inline constexpr const char* kDuplicate = "\ue14d";
inline constexpr const char* kError = "\ue001";
inline constexpr const char* kExport = "\ue2c4";
inline constexpr const char* kFile = "\ue24d";
inline constexpr const char* kFolder = "\ue2c7";
inline constexpr const char* kFrame = "\ue3b4";
inline constexpr const char* kGrid = "\ue3ec";
inline constexpr const char* kGroup = "\ue2cc";
inline constexpr const char* kHidden = "\ue8f5";
inline constexpr const char* kHome = "\ue88a";
inline constexpr const char* kInfo = "\ue88f";
inline constexpr const char* kIntersect = "\ueaf4";
inline constexpr const char* kMove = "\ue89f";
inline constexpr const char* kPaint = "\ue3ae";
inline constexpr const char* kParent = "\ue5d8";
inline constexpr const char* kPause = "\ue034";
inline constexpr const char* kPlay = "\ue037";
inline constexpr const char* kRedo = "\ue15a";
inline constexpr const char* kResize = "\uf1ce";
inline constexpr const char* kRewind = "\ue045";
inline constexpr const char* kRotate = "\ue41a";
inline constexpr const char* kSection = "\ue14e";
inline constexpr const char* kUndo = "\ue166";
inline constexpr const char* kVisible = "\ue8f4";

}  // namespace metamarch::ui::icon
