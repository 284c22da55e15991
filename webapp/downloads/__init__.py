"""Tables, champions and archives to download. Each is made while it is being sent."""
