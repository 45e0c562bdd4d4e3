"""One Model protocol, its client, and the wrappers that add behaviour."""
