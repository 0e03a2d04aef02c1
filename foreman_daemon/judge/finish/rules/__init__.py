"""Is the success that the agent claims earned?"""
