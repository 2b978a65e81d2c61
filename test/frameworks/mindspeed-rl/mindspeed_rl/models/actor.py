import torch
from mindspeed_rl.models.loss.base_loss_func import BaseLossFunc


class Actor:
    def __init__(self, model, optimizer, temperature):
        self.model, self.optimizer, self.temperature = model, optimizer, temperature

    def compute_log_prob(self, batch):
        output = self.model(batch["input_ids"]) / self.temperature
        return BaseLossFunc().compute_log_probs(output=output, batch=batch)[0]

    def update_actor(self, data, kl_ctrl=None):
        """As upstream, it cuts every column into micro batches, and takes them in any order."""
        self.model.zero_grad()
        for rows in torch.randperm(len(data["responses"])).split(2):
            batch = {name: column[rows] for name, column in data.items()}
            is_sampled = torch.arange(batch["responses"].shape[1]) < batch["response_length"]
            (-batch["advantages"] * self.compute_log_prob(batch))[is_sampled].mean().backward()
        for weight in self.model.parameters():
            torch.distributed.all_reduce(weight.grad)
        if self.optimizer:
            self.optimizer.step()
        return float(sum(weight.grad.square().sum() for weight in self.model.parameters()).sqrt())
