"""Would this call destroy someone's work?"""
