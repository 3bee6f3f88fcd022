// The small marching cubes whose four kernels the learner writes, and free play's sampling.
//
//   balls → field → values → classify → cases, counts → scan → offsets → triangles → corners
//
// Each stage also has a version on the host, which checks the learner's, and stands in for those
// that they have not written yet. Lengths are in cells, and the surface is where the field is 1.
#pragma once

#include <vector>

#include "app/lab/trial.hpp"

namespace metamarch::lab {

void runField(Trial& trial);
void runClassify(Trial& trial);
void runScan(Trial& trial);
void runTriangles(Trial& trial);
void runDensity(Trial& trial);

/// The metaballs at this time, by whichever kernels the device has, right or wrong. Returns x, y
/// and z of each corner of each triangle, scaled to lie from -1 to 1.
std::vector<float> meshMetaballs(Trial& trial, double time, int samples);

/// The learner's density from -1 to 1 on each axis, with x fastest. Throws Error if it goes wrong.
std::vector<float> sampleDensity(Trial& trial, double time, int samples);

}  // namespace metamarch::lab
