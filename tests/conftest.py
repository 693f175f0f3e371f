import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from hypothesis import settings

# Seeded and without deadlines: the first call of a kernel compiles it.
settings.register_profile("fivetribes", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("fivetribes")
