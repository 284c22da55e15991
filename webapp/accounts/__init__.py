"""People, their roles and credentials, and the rule that says who may see and change what."""
