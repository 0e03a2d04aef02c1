"""What the user has allowed in their own words."""
