"""`make bench`: the product's speed, side by side with its peers. `make bench ONLY="hooks scale"` picks parts."""
