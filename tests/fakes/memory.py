class Notebook(dict):
    """A Memory that lives as long as the test."""

    async def get(self, key):
        return super().get(key)

    async def put(self, key, value):
        self[key] = value
