# Node and the npm packages, for the Makefile.
NODE_MODULES := bridges/node_modules/.ready
WITH_NODE := "$(CURDIR)/scripts/with-node"

.PHONY: lint-bridges

$(NODE_MODULES): bridges/package.json bridges/package-lock.json
	cd bridges && $(WITH_NODE) npm ci --ignore-scripts --loglevel=error
	touch $@

lint-bridges: $(NODE_MODULES)
	cd bridges && $(WITH_NODE) biome ci --error-on-warnings
	cd bridges && $(WITH_NODE) tsc
