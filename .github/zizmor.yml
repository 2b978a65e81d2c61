rules:
  unpinned-uses:
    config:
      policies:
        # The examples follow our own major tag; everything else is pinned to a commit.
        ascend/setup-cann/*: ref-pin
