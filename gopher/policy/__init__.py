"""What a good move looks like: priors for the tree, and policies for the rollouts."""

POLICIES = ("light", "tactical", "learned")
