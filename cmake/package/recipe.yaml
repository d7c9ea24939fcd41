# rattler-build build --recipe cmake/package/recipe.yaml
# The source is this checkout, or the repository that JOINSCOPE_GIT names.
context:
  version: "0.4.1"
  repository: ${{ env.get("JOINSCOPE_GIT", default="") }}

recipe:
  name: joinscope
  version: ${{ version }}

outputs:
  # Compiled once; the packages below only share out its files.
  - staging:
      name: joinscope-build
    source:
      - if: repository == ""
        then:
          path: ../..
        else:
          git: ${{ repository }}
    requirements:
      build: [gxx_linux-64 15.*, sysroot_linux-64 2.34.*, cmake >=3.28, ninja, pkg-config]
      host:
        - cli11 2.*
        - eigen 5.*
        - fmt 12.*
        - libarchive * lgpl*
        - libarrow 25.*
        - libarrow-compute 25.*
        - libparquet 25.*
        - libboost-headers 1.91.*
        - libcurl
        - libhwy
        - liblzf
        - libutf8proc
        - lz4-c
        - nlohmann_json 3.*
        - re2
        - simdjson
        - snappy
        - tbb-devel
        - zlib
        - zstd
        - qt6-main 6.10.*
        - qwt 6.3.0.* *_5
        - libgl-devel
    build:
      script:
        - >-
          cmake -S . -B build/package -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O2
          -DCMAKE_UNITY_BUILD=ON -DJOINSCOPE_TESTS=OFF -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
        - cmake --build build/package --parallel "$CPU_COUNT"
        - cmake --install build/package --component cli
        - cmake --install build/package --component gui

  - package:
      name: joinscope
    inherit: joinscope-build
    build:
      files:
        include: ["**"]
        exclude: [bin/joinscope-gui, share/applications/**, share/icons/**]
    requirements:
      run:
        - libarchive * lgpl*
      ignore_run_exports:
        from_package: [qt6-main, qwt, libgl-devel]
    tests:
      - script:
          - joinscope examples city-orders > city-orders.json
          - joinscope explain city-orders.json
          - joinscope generate city-orders.json --scale 0.0001 -o small
          - joinscope run small/scenario.json
    about:
      summary: See what Spark will do with a join, what it costs, whether it fails and why

  - package:
      name: joinscope-python
    source:
      - if: repository == ""
        then:
          path: ../..
        else:
          git: ${{ repository }}
    build:
      noarch: python
      script: mkdir -p "$SP_DIR" && cp -r python/joinscope "$SP_DIR"
    requirements:
      host: [python]
      run:
        - python >=3.10
        - joinscope ==${{ version }}
    about:
      summary: joinscope for PySpark

  - package:
      name: joinscope-gui
    inherit: joinscope-build
    build:
      files: [bin/joinscope-gui, share/applications/**, share/icons/**]
    requirements:
      run:
        - ${{ pin_subpackage("joinscope", exact=true) }}
        - qwt 6.3.0.* *_5
    about:
      summary: The desktop program of joinscope
