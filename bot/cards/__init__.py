"""What a verdict looks like, written once for every interface."""
