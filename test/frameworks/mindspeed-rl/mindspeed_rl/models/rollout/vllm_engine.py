from types import SimpleNamespace

import torch

PAD = 0


class VLLMInferEngine:
    """Samples from a copy of the model. As upstream, it reads vLLM's log-probabilities and its callers drop them."""

    def __init__(self, model, sampling, samples, fault):
        self.model, self.sampling, self.samples = model, sampling, samples
        self.factor = {"zeroed-engine": 0, "halved-engine": 0.5}.get(fault, 1)

    @torch.no_grad()
    def generate_sequences(self, prompts):
        requests = [
            SimpleNamespace(prompt_token_ids=prompt, outputs=[self._sample(prompt) for _ in range(self.samples)])
            for prompt in prompts
        ]
        return self._post_process_outputs(requests)

    def _sample(self, prompt):
        tokens, logprobs = list(prompt), []
        for _ in range(self.sampling.max_tokens):
            logits = self.model(torch.tensor(tokens[-1])) * self.factor
            tokens.append(int(torch.multinomial((logits / self.sampling.temperature).softmax(-1), 1)))
            # vLLM's V1 engine reports them from before the temperature.
            logprobs.append({tokens[-1]: SimpleNamespace(logprob=float(logits.log_softmax(-1)[tokens[-1]]))})
        is_asked = self.sampling.logprobs is not None
        return SimpleNamespace(token_ids=tokens[len(prompt) :], logprobs=logprobs if is_asked else None)

    def _post_process_outputs(self, request_outputs):
        responses = [output.token_ids for request in request_outputs for output in request.outputs]
        # A response ends at its first padding token, even one that was sampled.
        return [tokens[: tokens.index(PAD) + 1] if PAD in tokens else tokens for tokens in responses]
