"""Read what a call would destroy from its words alone: one module for each family of programs."""
