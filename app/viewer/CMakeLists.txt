find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)

# From the bottom up: model/ knows neither OpenGL nor ImGui, render/ and film/ add OpenGL
# (app/ui/gl.hpp), and dialogs/ and panels/ add ImGui.
add_library(metamarch_viewer STATIC
  model/adding.cpp model/arranging.cpp model/autosave.cpp model/camera.cpp model/cut.cpp
  model/color_scale.cpp model/data_set.cpp model/document.cpp model/grips.cpp model/guides.cpp model/keys.cpp
  model/look.cpp model/picking.cpp model/placing.cpp model/settings.cpp model/shapes.cpp
  model/subject.cpp model/tree.cpp model/wires.cpp render/gl_window.cpp render/gpu_mesh.cpp
  render/guide_layer.cpp render/mesh_feed.cpp render/picture_texture.cpp render/renderer.cpp
  render/resident.cpp render/shot.cpp render/target.cpp film/film.cpp film/image.cpp
  film/video.cpp dialogs/dialogs.cpp dialogs/export_dialog.cpp dialogs/export_work.cpp
  dialogs/file_chooser.cpp dialogs/file_flow.cpp dialogs/lesson_dialog.cpp
  dialogs/opening_dialog.cpp
  dialogs/picture_dialog.cpp panels/actions.cpp panels/data_panel.cpp panels/element_tree.cpp
  panels/gizmo.cpp panels/handles.cpp panels/inspector.cpp panels/menu_bar.cpp panels/messages.cpp
  panels/outlines.cpp panels/overlay.cpp panels/parts_list.cpp panels/scene_fields.cpp
  panels/scene_panel.cpp panels/scenes_menu.cpp panels/settings_panel.cpp panels/shape_fields.cpp
  panels/shortcuts.cpp panels/timeline.cpp panels/view_controls.cpp panels/viewport.cpp
  panels/mesh_preview.cpp panels/particle_surface.cpp panels/volume_surface.cpp
  app.cpp interface.cpp studio.cpp)
metamarch_configure_target(metamarch_viewer)
target_link_libraries(metamarch_viewer
  PUBLIC metamarch::metamarch metamarch_imgui metamarch_tutorial glm::glm
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::stb)

file(GLOB thumbnails CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/thumbnails/*.jpg)
metamarch_embed(metamarch_viewer embeddedThumbnails ${thumbnails})

if(METAMARCH_HAS_CUDA)
  target_sources(metamarch_viewer PRIVATE render/interop.cpp)
  target_link_libraries(metamarch_viewer PRIVATE CUDA::cudart_static)
else()
  target_sources(metamarch_viewer PRIVATE render/interop_absent.cpp)
endif()
