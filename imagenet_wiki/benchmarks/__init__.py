"""Zero-shot benchmarks on an exported dataset. docs/benchmarks.md is the manual.

This module imports nothing, so that the workers that count words start without torch.
"""
