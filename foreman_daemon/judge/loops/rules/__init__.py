"""Is the agent going in circles?"""
