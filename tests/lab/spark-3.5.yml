name: joinscope-spark-3.5
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pyspark=3.5.5
  - openjdk=17
  - zstandard
  # The peers of the speed comparisons
  - python-duckdb
  - polars
  - pyarrow
