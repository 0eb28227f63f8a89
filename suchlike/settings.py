"""Settings, all of which come from the environment."""

import os


def store_url() -> str:
    """SUCHLIKE_STORE, or a SQLite file in the user's data folder."""
    if url := os.environ.get("SUCHLIKE_STORE", "").strip():
        return url
    import platformdirs

    return f"sqlite:///{platformdirs.user_data_path('suchlike', appauthor=False) / 'store.db'}"
