"""How closely the literature ties genes together, by latent semantic indexing (GCAT)."""
