"""Monte Carlo tree search. `simulation` is the loop, and `search.Search` its Python face."""

BACKUPS = ("mean", "lambda", "max-lambda", "gamma", "max-gamma")
EVALUATORS = ("rollout", "net", "mix")
