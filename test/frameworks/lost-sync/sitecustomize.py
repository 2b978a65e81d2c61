"""On PYTHONPATH, makes the vLLM of verl 0.8.0 drop all weights that it is sent after the first time.

It needs those first ones, since verl starts it with dummy weights.
"""

import importlib.machinery
import sys

MODULE = "verl.workers.rollout.vllm_rollout.utils"


def load_once(extension):
    load, loaded = extension._update_weights, set()

    def load_new_names(worker, weights, **options):
        load(worker, [(name, weight) for name, weight in weights if name not in loaded], **options)
        loaded.update(name for name, _ in weights)

    extension._update_weights = load_new_names


class Finder:
    def find_spec(self, name, path=None, target=None):
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name == MODULE else None
        if spec is not None:
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (execute(module), load_once(module.vLLMColocateWorkerExtension))
        return spec


sys.meta_path.insert(0, Finder())
