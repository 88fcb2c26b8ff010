"""The worker that holds one species' expression and scores its genes."""
