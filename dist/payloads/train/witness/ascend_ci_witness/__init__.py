"""Watches the training of one process, from inside it. It starts no collective and keeps no copy of the model.

The package is loaded in the middle of `import torch`, so it imports only Tensor and the optimizer module by name.
"""
