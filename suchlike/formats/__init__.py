"""Reading the files that users bring, and writing answers. Nothing here knows a job."""
