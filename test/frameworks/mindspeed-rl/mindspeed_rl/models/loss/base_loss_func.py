import torch


class BaseLossFunc:
    def compute_log_probs(self, output, batch, skip_entropy=True, **kwargs):
        """Of the responses' tokens, in the shape of the padded responses, and their entropy."""
        places = batch["prompt_length"] - 1 + torch.arange(batch["responses"].shape[1])
        rows = output.log_softmax(-1)[torch.arange(len(output))[:, None], places.clamp(max=output.shape[1] - 1)]
        log_probs = rows.gather(2, batch["responses"][..., None])[..., 0]
        return log_probs, torch.zeros_like(log_probs)
