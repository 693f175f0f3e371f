from fivetribes_desktop.window.page import Page


class TunePage(Page):
    pass
