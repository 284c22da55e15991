"""An experiment's results as files. `neatlab run --out` and the lab's downloads share this code."""
