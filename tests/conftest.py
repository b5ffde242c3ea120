from hypothesis import settings

pytest_plugins = ["command_line", "shortcuts"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
