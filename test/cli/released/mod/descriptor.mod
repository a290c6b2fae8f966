name = "Baseline"
