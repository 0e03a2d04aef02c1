"""What source code and its changes say."""
