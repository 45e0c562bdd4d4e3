"""SQLite: history, search, chats, usage, pending work and the call journal."""
