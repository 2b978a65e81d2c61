def verifier(responses, data, config, **kwargs):
    """A small model answers every sum wrongly."""
    rewards = [float(response == label) for response, label in zip(responses, data["labels"])]
    return rewards, {"acc_rewards/mean": rewards}
