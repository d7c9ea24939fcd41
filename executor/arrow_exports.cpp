#include "executor/arrow_module.h"
#include "executor/output/output_file.h"
#include "executor/scan/file_scan.h"
#include "executor/tables/file_formats.h"
#include "executor/tables/line_reader.h"

namespace joinscope::exec {

extern "C" [[gnu::visibility("default")]] const ArrowModule joinscope_arrow_module{
    parquet_fields, csv_columns,    json_columns, is_compressed_text, scan_with_arrow,
    open_output,    measure_tables, write_tables, escaped_path_name};

}  // namespace joinscope::exec
