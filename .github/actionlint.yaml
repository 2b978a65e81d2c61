self-hosted-runner:
  labels: [ascend, ascend-*, linux-aarch64-*]
