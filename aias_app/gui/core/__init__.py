"""What every part of the window stands on: the open study and its jobs."""
