"""Each benchmark takes the data folder and prints its table."""
