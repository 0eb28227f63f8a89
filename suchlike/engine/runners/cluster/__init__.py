"""The cluster runner: Celery on Redis carries task ids, and the store holds everything else."""
