"""The real command, starting its pool's processes as macOS does."""

import billiard

from suchlike.cli import main

if __name__ == "__main__":
    billiard.set_start_method("spawn", force=True)
    main()
