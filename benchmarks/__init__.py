"""Speed, as ratios to baselines measured in the same run. See benchmarks/README.md."""
