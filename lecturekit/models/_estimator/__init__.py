"""What some families of models need around their mathematics: input checks, and shared methods."""
