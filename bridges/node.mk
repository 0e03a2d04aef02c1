# Node and the npm packages, for the Makefile.
NODE_MODULES :=
WITH_NODE :=
lint-bridges:
