#include "app/calibrate/calibration_file.h"

#include "app/files/files.h"
#include "formats/calibration/calibration_json.h"

namespace joinscope::app {

const Calibration& default_calibration() {
  static const Calibration calibration = or_raise(formats::read_calibration(
#include "default_calibration.inc"
      , "default.json"));
  return calibration;
}

Expected<Calibration> load_calibration(const std::filesystem::path& path) {
  return read_text_file(path).and_then(
      [&](const std::string& text) { return formats::read_calibration(text, path.string()); });
}

}  // namespace joinscope::app
