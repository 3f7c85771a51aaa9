"""Making tables: schedules, checkpoints, and local or Dask runs."""
