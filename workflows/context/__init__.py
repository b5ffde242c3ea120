"""What a question is asked in: which recordings, which models, how many shuffles, how long."""
