# Everything that builds, tests and lints Assay. tools/bazel creates it on first use.
name: assay
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - bazel=7.7.1
  - gxx=14.4.0
  - sysroot_linux-64=2.34
  - mold=2.40.4
  - make=4.4.1
  - patchelf=0.19.2
  - pkg-config=0.29.2
  # Shipped, to install languages
  - micromamba=2.9.0
  # Libraries
  - cli11=2.7.2
  - libabseil=20260107.1
  - libarchive=3.8.9
  - libboost-devel=1.91.0
  - libcurl=8.23.0
  - libgrpc=1.78.1
  - libhwy=1.4.0
  - libpq=18.6
  - libprotobuf=6.33.5
  - libseccomp=2.6.0
  - libsqlite=3.54.1
  - openssl=3.6.5
  - prometheus-cpp=1.3.0
  - pugixml=1.15
  - simdutf=8.2.0
  - tomlplusplus=3.3.0
  - yaml=0.2.5
  # Tests and fuzzing
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - gmock=1.17.0
  - grpcio=1.78.1
  - grpcurl=1.9.3
  - gtest=1.17.0
  - postgresql=18.6
  - protobuf=6.33.5
  - pytest=9.1.1
  - python=3.14.8
  # Lint
  - buf=1.66.0
  - buildifier=8.5.1
  - clang-tools=22.1.0
  - mypy=1.20.0
  - ruff=0.16.9
  - shellcheck=0.11.0
  - types-protobuf=7.34.1.20260518
