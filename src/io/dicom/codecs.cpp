#include "io/dicom/codecs.hpp"

#include <charls/charls.h>
#include <openjpeg.h>

#include <algorithm>

#include "io/failure.hpp"
#include "io/scalar.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

constexpr std::string_view kRunLengthSyntax = "1.2.840.10008.1.2.5";
constexpr std::string_view kJpegFamily = "1.2.840.10008.1.2.4.";

[[noreturn]] void failToDecode(const std::string& codec) {
  fail("its " + codec + " data is damaged, or is not of the size that its tags give");
}

/// Keeps the low bytes of each value.
template <class Value>
void storeSamples(const Value* values, const DicomPixels& form, char* out) {
  const std::size_t size = sizeOf(form.scalar);
  for (std::size_t i = 0; i < form.rows * form.columns; ++i) {
    const auto wide = static_cast<std::uint32_t>(values[i]);
    std::memcpy(out + i * size, &wide, size);
  }
}

/// A header gives the offset of a segment for each byte of a sample, the highest first. In a
/// segment, a count n of up to 127 is followed by n + 1 bytes, and one below 0 by a byte that
/// stands for 1 - n.
void decodeRunLengths(std::string_view packed, const DicomPixels& form, char* out) {
  const std::size_t size = sizeOf(form.scalar);
  const std::size_t count = form.rows * form.columns;
  if (packed.size() < 64 || loadAs<std::uint32_t>(packed.data(), false) != size)
    failToDecode("RLE");
  for (std::size_t segment = 0; segment < size; ++segment) {
    std::size_t at = loadAs<std::uint32_t>(&packed[4 + 4 * segment], false);
    const auto next = [&] {
      if (at >= packed.size()) failToDecode("RLE");
      return packed[at++];
    };
    for (std::size_t done = 0; done < count;) {
      const auto code = static_cast<std::uint8_t>(next());
      if (code == 128) continue;
      const char repeated = code > 128 ? next() : '\0';
      for (int left = code > 128 ? 257 - code : code + 1; left > 0 && done < count; --left)
        out[done++ * size + size - 1 - segment] = code > 128 ? repeated : next();
    }
  }
}

void decodeJpegLs(std::string_view packed, const DicomPixels& form, char* out) {
  try {
    charls::jpegls_decoder decoder;
    decoder.source(packed.data(), packed.size()).read_header();
    const charls::frame_info frame = decoder.frame_info();
    if (frame.width != form.columns || frame.height != form.rows || frame.component_count != 1)
      failToDecode("JPEG-LS");
    std::vector<std::uint16_t> samples(form.rows * form.columns);
    decoder.decode(samples.data(), decoder.destination_size());
    frame.bits_per_sample > 8
        ? storeSamples(samples.data(), form, out)
        : storeSamples(reinterpret_cast<const std::uint8_t*>(samples.data()), form, out);
  } catch (const charls::jpegls_error&) {
    failToDecode("JPEG-LS");
  }
}

void decodeJpeg2000(std::string_view packed, const DicomPixels& form, char* out) {
  // Some writers put the stream in the boxes of a .jp2 file.
  packed.remove_prefix(std::min(packed.find("\xff\x4f\xff\x51"), packed.size()));
  struct Unread {
    std::string_view all;
    std::size_t at;
  } unread{packed, 0};
  const std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> stream(
      opj_stream_create(1 << 16, OPJ_TRUE), opj_stream_destroy);
  opj_stream_set_user_data(stream.get(), &unread, nullptr);
  opj_stream_set_user_data_length(stream.get(), packed.size());
  opj_stream_set_read_function(
      stream.get(), [](void* to, OPJ_SIZE_T size, void* data) -> OPJ_SIZE_T {
        auto& [all, at] = *static_cast<Unread*>(data);
        if (at >= all.size()) return -1;
        const std::size_t count = all.copy(static_cast<char*>(to), size, at);
        at += count;
        return count;
      });
  opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T size, void* data) {
    static_cast<Unread*>(data)->at += size;
    return size;
  });
  opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T place, void* data) -> OPJ_BOOL {
    static_cast<Unread*>(data)->at = place;
    return OPJ_TRUE;
  });
  const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(
      opj_create_decompress(OPJ_CODEC_J2K), opj_destroy_codec);
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  opj_image_t* image = nullptr;
  const bool begun = opj_setup_decoder(codec.get(), &parameters) != 0 &&
                     opj_read_header(stream.get(), codec.get(), &image) != 0;
  const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> owner(image, opj_image_destroy);
  if (!begun || image->numcomps != 1 || image->comps[0].w != form.columns ||
      image->comps[0].h != form.rows || opj_decode(codec.get(), stream.get(), image) == 0 ||
      image->comps[0].data == nullptr) {
    failToDecode("JPEG 2000");
  }
  storeSamples(image->comps[0].data, form, out);
}

}  // namespace

bool startsFrame(std::string_view syntax, std::string_view fragment) {
  using namespace std::string_view_literals;
  return syntax == kRunLengthSyntax || fragment.starts_with("\xff\xd8\xff") ||
         fragment.starts_with("\xff\x4f\xff\x51") || fragment.starts_with("\0\0\0\x0cjP"sv);
}

void decodeFrame(std::string_view syntax, std::string_view packed, const DicomPixels& form,
                 char* out) {
  const std::string_view kind =
      syntax.starts_with(kJpegFamily) ? syntax.substr(kJpegFamily.size()) : "";
  if (syntax == kRunLengthSyntax) return decodeRunLengths(packed, form, out);
  if (isOneOf(kind, "57 70"))
    return storeSamples(decodeLosslessJpeg(packed, form).data(), form, out);
  if (isOneOf(kind, "80 81")) return decodeJpegLs(packed, form, out);
  if (isOneOf(kind, "90 91 201 202 203")) return decodeJpeg2000(packed, form, out);
  fail((isOneOf(kind, "50 51") ? "lossy JPEG" : "the transfer syntax " + quote(syntax)) +
       " is not read; unpack the files with 'gdcmconv --raw'");
}

}  // namespace metamarch::io
