"""The stages of a run, and the runners that decide where they are called. Nothing here knows a job."""
