"""Monte Carlo tree search. `simulation` is the loop, and `search.Search` its Python face."""
