// The ways in which DICOM compresses a frame. A transfer syntax is the UID that names one.
#pragma once

#include "io/dicom/dicom_file.hpp"

namespace metamarch::io {

/// Whether a fragment is the first of its frame.
bool startsFrame(std::string_view syntax, std::string_view fragment);

/// Fills form.bytes(). Throws Error for damaged data, and for a syntax that is not read.
void decodeFrame(std::string_view syntax, std::string_view packed, const DicomPixels& form,
                 char* out);

/// One component of ITU-T T.81's lossless process, which the usual JPEG libraries leave out.
std::vector<std::uint16_t> decodeLosslessJpeg(std::string_view packed, const DicomPixels& form);

}  // namespace metamarch::io
