"""What the scripted endpoint answers when it is asked to read a source."""

PICTURE_TEXT = "Tariffs from 1 March\nThe commission on clothing is 19% of the sale price."

REPLIES = {"read_picture": lambda _call: PICTURE_TEXT}
