"""The routes, by the part of the app that they belong to."""
