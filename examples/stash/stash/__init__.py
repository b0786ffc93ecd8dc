"""A small feed reader."""
