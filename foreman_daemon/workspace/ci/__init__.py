"""What has been pushed, and what CI says of it."""
