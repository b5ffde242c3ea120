"""What the commands that record and correct have to say."""
