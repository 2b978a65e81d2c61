matrix:
  cann-version: [8.5.0, 9.0.0]
  include:
    - { cann-version: 9.0.0, owner: ops, device-count: 2 }
    - { cann-version: 9.1.0, suite: unit }
    - { cann-version: 9.1.0, suite: long }
