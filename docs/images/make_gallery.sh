#!/usr/bin/env bash
# Draws every picture of README.md, docs/gallery.md and docs/app.md, and the thumbnails of the
# Scenes menu. Needs ImageMagick, to keep the files small.
#
#   docs/images/make_gallery.sh [PROGRAM]
set -euo pipefail
images=$(dirname "$(realpath "$0")")
program=$(realpath "${1:-$images/../../build/metamarch}")
command -v convert >/dev/null || { echo "$0: install ImageMagick first" >&2; exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# keep NAME: stores the last picture in the format of NAME's extension.
keep() {
  convert "$work/last.png" -strip -sampling-factor 4:4:4 -quality 90 "$images/$1"
}

# picture NAME SIZE ARGUMENT...
picture() {
  "$program" render -o "$work/last.png" --quality best --size "${@:2}"
  keep "$1"
}

picture hero.png 1400x600 "$images/hero.json" --samples 900
for scene in classic lava-lamp robot swarm splash jelly coral teapot gears dinosaur; do
  picture "$scene.jpg" 480x420 "$scene" --samples 256
  convert "$work/last.png" -resize 192x168 -strip -quality 85 "$images/../../assets/thumbnails/$scene.jpg"
done
for material in glossy clay chrome glass toon normals; do
  picture "$material.jpg" 360x315 classic --samples 192 --material "$material"
done
"$images/../../examples/splash.py" >"$work/splash.csv"
picture liquid.jpg 1500x1000 "$work/splash.csv"
convert "$work/last.png" -gravity center -crop 1200x720+0+40 +repage "$work/last.png"
keep liquid.jpg
picture wireframe.jpg 480x420 classic --samples 40 --wireframe --material clay

METAMARCH_SCALE=1 "$program" view dinosaur --samples 256 --frames 30 --quality best \
  --size 1280x760 --screenshot "$work/last.png"
keep window.jpg
