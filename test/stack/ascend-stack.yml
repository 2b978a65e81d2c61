# Every section of a stack file.
framework: colossalai
framework-version: 0.5.0
python-version: 3.10
cann-mirror: https://mirror.example.com/cann
matrix:
  cann-version: [8.5.0, 9.0.0]
  chip: [910b, a3, 950]
  exclude:
    - cann-version: 8.5.0
      chip: a3
  include:
    - cann-version: 8.3.rc2
      python-version: 3.11
      chip: 910b
      experimental: True
runners:
  910b: [self-hosted, linux-aarch64-a2-1]
  a3:
    labels: linux-{arch}-a3-2
    image: registry.example.com/cann:{tag}
    devices: 2
  950:
    labels: bare-950
    image: none
tables:
  torch-npu:
    - version: 2.9.0.post1
      cann: 8.5.1
