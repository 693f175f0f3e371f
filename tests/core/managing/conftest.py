from support.own_plugins import home  # noqa: F401 (a fixture)
