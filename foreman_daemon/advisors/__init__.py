"""Decision models: providers, responsibilities, routing and budgets."""
